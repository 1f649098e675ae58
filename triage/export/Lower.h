// Turns a case into the forms that LLVM's tests have: IR for opt and llc, or C
// for clang's front end.

#ifndef BPFHUNT_TRIAGE_EXPORT_LOWER_H
#define BPFHUNT_TRIAGE_EXPORT_LOWER_H

#include "harness/toolchain/Compiler.h"

namespace bpfhunt {

/// The forms of \p C that \p Compile can make, the one that tests least first.
/// Whether each still shows the defect is for the caller to find out.
Expected<std::vector<Case>> lowerCase(Compiler &Compile, const Case &C);

/// The C of \p C for `clang -cc1`, as clang's own tests run it.
Case withoutDriver(Case C);

} // namespace bpfhunt

#endif
