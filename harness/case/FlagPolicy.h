// Case files come from strangers, so their flags may not load code, run another
// program or write outside the scratch folder.

#ifndef BPFHUNT_HARNESS_CASE_FLAGPOLICY_H
#define BPFHUNT_HARNESS_CASE_FLAGPOLICY_H

#include "harness/support/LLVM.h"

#include <string>

namespace bpfhunt {

/// An error that names the first flag that is not allowed.
Error checkFlags(ArrayRef<std::string> Flags);

} // namespace bpfhunt

#endif
