// Runs the IR and the object of one case on an input, and says whether a
// difference between them is the compiler's fault.

#ifndef BPFHUNT_HARNESS_ORACLES_EFFECTS_COMPARER_H
#define BPFHUNT_HARNESS_ORACLES_EFFECTS_COMPARER_H

#include "harness/artifacts/Artifacts.h"
#include "harness/oracles/effects/Replay.h"

namespace bpfhunt::effects {

struct Trial {
  /// Lasts until the next trial.
  const ref::Run *Reference = nullptr;
  /// Whether both sides ran to the end and were compared.
  bool IsJudged = false;
  std::optional<Difference> Fault;
  /// What kept it from being judged, if that is not the input's doing.
  StringRef Obstacle;
  bool RanNewCode = false;
};

class Comparer {
public:
  /// \p Made must have an object and IR.
  explicit Comparer(Artifacts &Made);

  /// Null if the world cannot call a function of that escaped name.
  const ref::Function *entry(StringRef Name) const {
    return Entries.lookup(Name);
  }
  /// \p In must name only entries.
  Trial run(const world::Input &In, uint64_t MaxSteps);
  /// Whether \p Other, a changed copy of the object, is right on all of \p All.
  bool isRight(const BpfObject &Other, ArrayRef<world::Input> All,
               uint64_t MaxSteps);

  const ref::Module &source() const { return Source; }
  const Replayer &object() const { return Object; }
  /// What the object compares with, and the IR does not.
  ArrayRef<uint64_t> numbersOfObject() const { return OwnNumbers; }
  world::Places Names;
  /// The work so far, in steps of the IR interpreter.
  uint64_t Work = 0;

private:
  Trial runOnce(Replayer &With, const world::Input &In, uint64_t MaxSteps,
                unsigned Answer);
  void tryOtherGuesses(const world::Input &In, uint64_t MaxSteps, Trial &First);
  bool sourceKeepsQualifiers();

  Artifacts &Made;
  ref::Module Source;
  ref::Executor Reference;
  InterpreterOptions Options;
  const btf::Btf *Types;
  Replayer Object;
  llvm::StringMap<const ref::Function *> Entries;
  std::vector<uint64_t> OwnNumbers;
  std::optional<bool> KeepsQualifiers;
};

} // namespace bpfhunt::effects

#endif
