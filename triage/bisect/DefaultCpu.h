// The default of -mcpu has changed between releases. A case that names none is
// thus another case on each of them, which can hide a regression.

#ifndef BPFHUNT_TRIAGE_BISECT_DEFAULTCPU_H
#define BPFHUNT_TRIAGE_BISECT_DEFAULTCPU_H

#include "harness/judge/Judge.h"

namespace bpfhunt {

/// \p C with the -mcpu that the toolchain of \p J takes for it. Nothing if it
/// names one, if the default is v1 as it was at first, if \p F then goes, or if
/// \p F is too slow to try again.
Expected<std::optional<Case>> withDefaultCpu(Judge &J, const Case &C,
                                             const Finding &F);

} // namespace bpfhunt

#endif
