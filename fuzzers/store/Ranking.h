// The order in which a maintainer should read findings.

#ifndef BPFHUNT_FUZZERS_STORE_RANKING_H
#define BPFHUNT_FUZZERS_STORE_RANKING_H

#include "fuzzers/store/StoredFinding.h"
#include "triage/rank/Rank.h"

namespace bpfhunt {

/// It compiles nothing: what has not been measured is estimated from the flags.
Rank rankOf(const StoredFinding &F);

/// What needs attention comes first, then flaky, known and fixed findings.
/// Within each group, the highest score is first.
void rankFindings(std::vector<StoredFinding> &Findings);

} // namespace bpfhunt

#endif
