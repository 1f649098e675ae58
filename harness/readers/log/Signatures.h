// Names a compiler's failure in one line that holds while the input changes.

#ifndef BPFHUNT_HARNESS_READERS_LOG_SIGNATURES_H
#define BPFHUNT_HARNESS_READERS_LOG_SIGNATURES_H

#include "harness/readers/log/CrashLog.h"
#include "harness/verdict/Verdict.h"

namespace bpfhunt {

/// A signal, a failed assertion, a sanitizer's report or a stack overflow.
/// \p Frames start at the one that failed.
Finding crashFinding(const CrashLog &Log, const Stack &Frames);

/// A hang or a memory blow-up, from samples of the stack.
Finding limitFinding(FindingKind Kind, const CrashLog &Log,
                     ArrayRef<Stack> Samples);

/// Valid input refused with \p Message.
Finding fatalFinding(StringRef Message);

Finding verifierFinding(const BadMachineCode &Report);

/// The node of a "Cannot select" message, or "intrinsic NAME"; otherwise empty.
StringRef unselectedNode(StringRef Message);

} // namespace bpfhunt

#endif
