// The oracle for CALL lines.

#ifndef BPFHUNT_HARNESS_ORACLES_CODE_CALLS_H
#define BPFHUNT_HARNESS_ORACLES_CODE_CALLS_H

#include "harness/interpreter/Interpreter.h"
#include "harness/oracles/Oracles.h"

namespace bpfhunt {

struct CallCheck {
  /// Finding if the object does not do what the call says.
  Outcome Is = Outcome::Ok;
  /// For a finding: the trap, or None for a wrong result.
  Trap Stopped = Trap::None;
  std::string Signature;
  /// What went wrong, or the reason for a refusal.
  std::string Detail;
  /// For a finding: what a small change that mends every call says is wrong.
  std::string Mend = "";
  /// For a finding: what the call should return.
  uint64_t Wanted = 0;
};

/// Makes the subject's calls in its object, and gives a check for each.
Expected<std::vector<CallCheck>> checkCalls(const Subject &S);

/// How the code of \p C is to be run, prototypes aside.
InterpreterOptions interpreterOptionsFor(const Case &C);

/// Why \p C cannot be a call of a function of this \p Type; empty if it can.
std::string misuseOf(const Call &C, const Prototype &Type);

} // namespace bpfhunt

#endif
