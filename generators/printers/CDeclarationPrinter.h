// Prints a translation unit as C or C++.

#ifndef BPFHUNT_GENERATORS_PRINTERS_CDECLARATIONPRINTER_H
#define BPFHUNT_GENERATORS_PRINTERS_CDECLARATIONPRINTER_H

#include "generators/model/Declaration.h"

namespace bpfhunt {

/// The declarations, after just those types that they reach.
std::string printAsC(const TranslationUnit &Unit, bool Cxx = false);

} // namespace bpfhunt

#endif
