// What the load oracle shares with the comparison of two builds.

#ifndef BPFHUNT_HARNESS_ORACLES_LOAD_LOADORACLE_H
#define BPFHUNT_HARNESS_ORACLES_LOAD_LOADORACLE_H

#include "harness/machines/kernel/LoadReport.h"
#include "harness/oracles/Oracle.h"

namespace bpfhunt {

/// The emulator's time for one load.
double loadSecondsFor(const JudgeOptions &Options);

/// The report on \p Made, which has an object, or why there can be none that
/// says anything about the compiler.
std::variant<const LoadReport *, Skip> tryToLoad(Artifacts &Made,
                                                 const JudgeOptions &Options);

Finding rejectionOf(const VerifiedProgram &Rejected);
Finding refusalOf(const LoadReport &Refused);

} // namespace bpfhunt

#endif
