// Case files come from strangers, so their flags may not load code, run another
// program or write outside the scratch folder. Confinement enforces that. The
// refusals here only give a clear message, since no list of them is whole.

#ifndef BPFHUNT_HARNESS_CASE_FLAGPOLICY_H
#define BPFHUNT_HARNESS_CASE_FLAGPOLICY_H

#include "harness/case/Command.h"

namespace bpfhunt {

/// An error that names the first flag that is not allowed.
Error checkFlags(ArrayRef<std::string> Flags);

/// For a compiler that cannot be confined: an error that names the first flag
/// that is not known to be harmless.
Error checkAllowList(const Command &Stage);

} // namespace bpfhunt

#endif
