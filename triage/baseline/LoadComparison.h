// What the guest kernel makes of one case as two builds compile it.

#ifndef BPFHUNT_TRIAGE_BASELINE_LOADCOMPARISON_H
#define BPFHUNT_TRIAGE_BASELINE_LOADCOMPARISON_H

#include "harness/judge/Judge.h"

namespace bpfhunt {

/// Adds to \p Now, the verdict on \p After, what the verifier spends on each
/// program. If no LOAD line has had the load oracle judge the case, it also
/// adds what only the baseline gets loaded, and what only this build does.
void compareLoads(Artifacts &Before, Artifacts &After,
                  const JudgeOptions &Options, Verdict &Now);

/// \p C as it has to be judged without a baseline for \p F to show.
Case standingAlone(Case C, const Finding &F);

} // namespace bpfhunt

#endif
