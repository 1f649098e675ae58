// Puts a case to the guest kernel, for a second opinion.

#ifndef BPFHUNT_HARNESS_JUDGE_ASKKERNEL_H
#define BPFHUNT_HARNESS_JUDGE_ASKKERNEL_H

#include "harness/machines/kernel/KernelVerdict.h"
#include "harness/toolchain/Compiler.h"

namespace bpfhunt {

/// A kernel must have been selected. A case that gives no object gets nothing.
Expected<std::optional<KernelVerdict>> askKernel(Compiler &Compile,
                                                 const Case &C);

} // namespace bpfhunt

#endif
