// Oracles judge an object. They see only the case and what the compiler makes
// of it, so generated, reduced and users' cases are judged alike.

#ifndef BPFHUNT_HARNESS_ORACLES_ORACLES_H
#define BPFHUNT_HARNESS_ORACLES_ORACLES_H

#include "harness/object/BpfObject.h"
#include "harness/toolchain/Compiler.h"
#include "harness/verdict/Verdict.h"

namespace bpfhunt {

struct Subject {
  const Case &Input;
  const BpfObject &Object;
  /// For an oracle that needs another view of the case, such as its IR.
  Compiler &Compile;
  /// If set, findings of other kinds are not needed.
  std::optional<Kind> Only;
  /// See JudgeOptions.
  bool TrustsCalls = false;

  bool wants(Kind K) const { return !Only || *Only == K; }
};

// Each adds its findings to the verdict. An error is a broken environment or an
// interrupt, never something about the object.

/// Kinds `object` and `wrong-code`.
Error judgeCode(const Subject &S, Verdict &V);

/// Kinds `btf` and `core`.
Error judgeTypes(const Subject &S, Verdict &V);

} // namespace bpfhunt

#endif
