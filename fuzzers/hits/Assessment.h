// Measures what the rank of each stored finding rests on, once the search is
// over: its exposure, and its standing on every installed release.

#ifndef BPFHUNT_FUZZERS_HITS_ASSESSMENT_H
#define BPFHUNT_FUZZERS_HITS_ASSESSMENT_H

#include "fuzzers/store/Store.h"

namespace bpfhunt {

struct AssessmentPlan {
  Toolchain Tools;
  std::optional<Toolchain> Baseline;
  unsigned Jobs = 1;
  bool TriesReleases = true;
};

/// Works on the most urgent findings first, and stores each as it is done. What
/// an earlier run has measured is not measured again.
Error assessFindings(Store &Findings, const AssessmentPlan &Plan,
                     function_ref<void(size_t Done, size_t All)> OnProgress);

/// The CPU time that a compile gets when a finding of this kind is tried on
/// other releases.
double secondsOnOtherRelease(FindingKind Kind);

} // namespace bpfhunt

#endif
