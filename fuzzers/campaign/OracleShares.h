// Which of the oracles that need further compiles a campaign's case gets.

#ifndef BPFHUNT_FUZZERS_CAMPAIGN_ORACLESHARES_H
#define BPFHUNT_FUZZERS_CAMPAIGN_ORACLESHARES_H

#include "fuzzers/campaign/CaseSource.h"
#include "harness/judge/Judge.h"

namespace bpfhunt {

/// The case of \p C, asking for \p Always and for each oracle whose share it is
/// in. That depends on its source alone, so a run of numbered cases repeats.
Case withOracles(const Candidate &C, ArrayRef<std::string> Always);

/// How \p J judges \p Input in a search. withOracles() gave the case.
JudgeOptions searchOptions(Judge &J, const Case &Input, bool IsGenerated);

} // namespace bpfhunt

#endif
