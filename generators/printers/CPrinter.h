// Prints a program as C, with no cast or parenthesis that it does not need. A
// long repetition is spelled with macros, which keeps a deep case readable.

#ifndef BPFHUNT_GENERATORS_PRINTERS_CPRINTER_H
#define BPFHUNT_GENERATORS_PRINTERS_CPRINTER_H

#include "generators/model/Program.h"

namespace bpfhunt {

/// The variables and functions, after the types that they reach.
std::string printC(const Program &P);

} // namespace bpfhunt

#endif
