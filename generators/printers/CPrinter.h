// Prints a program as C, with no cast or parenthesis that it does not need. A
// long repetition is spelled with macros, which keeps a deep case readable.

#ifndef BPFHUNT_GENERATORS_PRINTERS_CPRINTER_H
#define BPFHUNT_GENERATORS_PRINTERS_CPRINTER_H

#include "generators/model/Program.h"

namespace bpfhunt {

/// With it, a program is compiled with its moved types.
constexpr StringRef MovedMacro = "MOVED";

/// The variables and functions, after the types that they reach. The text is
/// C++ too, if the program has nothing that only C has.
std::string printC(Program &P);

} // namespace bpfhunt

#endif
