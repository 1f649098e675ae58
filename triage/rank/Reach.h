// Finds what a failing case needs that an ordinary BPF program does not have.

#ifndef BPFHUNT_TRIAGE_RANK_REACH_H
#define BPFHUNT_TRIAGE_RANK_REACH_H

#include "triage/rank/Exposure.h"

namespace bpfhunt {

/// The rarest thing that is needed, and its name.
using Requirement = std::pair<Reach, std::string>;

/// Takes every rare flag of \p C to be needed.
Requirement estimateReach(const Case &C);

/// Leaves out the rare flags without which \p F still shows, and reads sizes
/// and constructs from the IR.
Expected<Requirement> measureReach(Judge &J, const Case &C, const Finding &F);

} // namespace bpfhunt

#endif
