// Puts cases to a real kernel.

#ifndef BPFHUNT_HARNESS_JUDGE_ASKKERNEL_H
#define BPFHUNT_HARNESS_JUDGE_ASKKERNEL_H

#include "harness/machines/kernel/Guest.h"
#include "harness/machines/kernel/KernelVerdict.h"
#include "harness/toolchain/Compiler.h"

namespace bpfhunt {

/// Compiles \p Cases, boots \p Machine for all of them at once, and gives a
/// verdict for each. A case that gives no object gets nothing.
Expected<std::vector<std::optional<KernelVerdict>>>
askKernel(const Guest &Machine, Compiler &Compile, ArrayRef<Case> Cases);

} // namespace bpfhunt

#endif
