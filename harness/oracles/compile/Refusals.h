// Tells a compiler's rightful refusals from its defects. The backend's word for
// a limit is believed only if the case's IR has the construct that is refused,
// and this toolchain and CPU do lack it.

#ifndef BPFHUNT_HARNESS_ORACLES_COMPILE_REFUSALS_H
#define BPFHUNT_HARNESS_ORACLES_COMPILE_REFUSALS_H

#include "harness/artifacts/Artifacts.h"
#include "harness/readers/log/CrashLog.h"
#include "harness/verdict/Verdict.h"

namespace bpfhunt {

/// Why the first complaint in \p Log is the input's doing; nothing if it is the
/// compiler's.
std::optional<Skip> excuseRefusal(const CrashLog &Log, Artifacts &Made);

} // namespace bpfhunt

#endif
