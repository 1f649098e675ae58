// A failure of the baseline in one function must not hide a new one in another.

#ifndef BPFHUNT_TRIAGE_BASELINE_OLDFAILURE_H
#define BPFHUNT_TRIAGE_BASELINE_OLDFAILURE_H

#include "harness/judge/Judge.h"

namespace bpfhunt {

/// The verdict on \p C. If the baseline does not compile it, and compiles what
/// a finding of this build needs of it, \p C becomes that part, and the verdict
/// is on that.
Expected<Verdict> judgeApartFromOldFailure(Judge &J, Case &C);

} // namespace bpfhunt

#endif
