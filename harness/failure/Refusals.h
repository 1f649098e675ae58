// Tells a compiler's rightful refusals from its defects. Several limits of BPF
// are reported like crashes, and one message can be a limit or a defect,
// depending on the node, the CPU and what the release can do.

#ifndef BPFHUNT_HARNESS_FAILURE_REFUSALS_H
#define BPFHUNT_HARNESS_FAILURE_REFUSALS_H

#include "harness/failure/CrashLog.h"
#include "harness/toolchain/Compiler.h"
#include "harness/verdict/Verdict.h"

namespace bpfhunt {

/// Unsupported or Invalid if the first complaint in \p Log is the input's
/// fault, and Finding if it is the compiler's.
Expected<Outcome> judgeRefusal(const CrashLog &Log, const Case &C,
                               Compiler &Compile);

/// Whether \p C is IR that the toolchain's verifier rejects. Release builds do
/// not always check their input, and may do anything with such IR.
Expected<bool> isBrokenIR(const Case &C, Compiler &Compile);

} // namespace bpfhunt

#endif
