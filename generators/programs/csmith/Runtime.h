// Turns Csmith's output into one file that needs no header and no C library.

#ifndef BPFHUNT_GENERATORS_PROGRAMS_CSMITH_RUNTIME_H
#define BPFHUNT_GENERATORS_PROGRAMS_CSMITH_RUNTIME_H

#include "harness/support/LLVM.h"

#include <string>

namespace bpfhunt {

/// Takes the place of `main`, and returns the checksum of the globals.
constexpr StringRef CsmithEntry = "run";

/// \p Program after the types and the safe arithmetic that it uses. Its loops
/// and gotos share a budget, so that it ends.
std::string withRuntime(StringRef Program, bool SignedDivision);

} // namespace bpfhunt

#endif
