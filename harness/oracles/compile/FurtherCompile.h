// How a compile failed, for the oracles that make further ones.

#ifndef BPFHUNT_HARNESS_ORACLES_COMPILE_FURTHERCOMPILE_H
#define BPFHUNT_HARNESS_ORACLES_COMPILE_FURTHERCOMPILE_H

#include "harness/artifacts/Artifacts.h"
#include "harness/verdict/Verdict.h"

namespace bpfhunt {

bool wasKilledFromOutside(const ProcessResult &P);

/// Why \p Failed has no object, in one line.
std::string complaintOf(Artifacts &Failed);

/// If \p Failed was stopped from outside or at a limit, which says nothing
/// about what it would have made, skips \p Result and returns true.
bool skipIfStopped(Artifacts &Failed, OracleResult &Result);

} // namespace bpfhunt

#endif
