// Where two builds part on a case. One broken line shows as crashes, wrong code
// and complaints of the verifier, but the builds part in the same pass.

#ifndef BPFHUNT_TRIAGE_BASELINE_ORIGIN_H
#define BPFHUNT_TRIAGE_BASELINE_ORIGIN_H

#include "harness/judge/Judge.h"

namespace bpfhunt {

/// The first pass whose output on \p C differs between \p J and its baseline.
/// Empty if they are of two releases or their front ends differ, because they
/// then part at once in every case.
Expected<std::string> originOf(Judge &J, const Case &C);

} // namespace bpfhunt

#endif
