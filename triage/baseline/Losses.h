// What a baseline compiles or emits, and the build under test does not. No
// other oracle can tell such a loss from a limit or a choice of the compiler.

#ifndef BPFHUNT_TRIAGE_BASELINE_LOSSES_H
#define BPFHUNT_TRIAGE_BASELINE_LOSSES_H

#include "harness/judge/Judge.h"

namespace bpfhunt {

/// \p Before has compiled the case. \p Now is the verdict on \p After.
OracleResult findLosses(Artifacts &Before, Artifacts &After,
                        const Verdict &Now);

/// Whether the build of \p J still lacks what the loss \p F is about. \p Now is
/// its verdict on \p C.
Expected<bool> stillLacks(Judge &J, const Case &C, const Finding &F,
                          const Verdict &Now);

} // namespace bpfhunt

#endif
