// Turns a case into the forms that LLVM's tests have: IR for llc, or for opt
// and llc.

#ifndef BPFHUNT_TRIAGE_EXPORT_LOWER_H
#define BPFHUNT_TRIAGE_EXPORT_LOWER_H

#include "harness/toolchain/Compiler.h"

namespace bpfhunt {

/// The forms of \p C that \p Compile can make, the one that tests least first.
/// Whether each still shows the defect is for the caller to find out.
Expected<std::vector<Case>> lowerCase(Compiler &Compile, const Case &C);

} // namespace bpfhunt

#endif
