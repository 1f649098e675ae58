// Works out the cause of a finding: what would have to be fixed.

#ifndef BPFHUNT_TRIAGE_BLAME_BLAME_H
#define BPFHUNT_TRIAGE_BLAME_BLAME_H

#include "harness/judge/Judge.h"

namespace bpfhunt {

/// The cause of every stack overflow that a larger stack would avoid.
constexpr StringRef DeepNesting = "stack overflow on deeply nested input";

/// One line that is the same for two findings when one fix would mend both. It
/// names only what an experiment shows to be needed, so it may compile \p C
/// many times. It is sharpest on a reduced case.
Expected<std::string> blame(Judge &J, const Case &C, const Finding &F);

/// The same. For faulty code, \p By gets what the line is printed from.
Expected<std::string> blameInParts(Judge &J, const Case &C, const Finding &F,
                                   std::optional<Attribution> &By);

/// The cause as far as reduction does not change it, for a failure to compile.
Expected<std::string> blameQuickly(Judge &J, const Case &C, const Finding &F);

} // namespace bpfhunt

#endif
