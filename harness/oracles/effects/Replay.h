// Runs an object against the trace that its IR left, and says where they part.

#ifndef BPFHUNT_HARNESS_ORACLES_EFFECTS_REPLAY_H
#define BPFHUNT_HARNESS_ORACLES_EFFECTS_REPLAY_H

#include "harness/machines/interpreter/Machine.h"
#include "harness/machines/reference/Executor.h"
#include "harness/machines/reference/Translate.h"

namespace bpfhunt::effects {

struct Difference {
  /// With no name or number from the case.
  StringRef Rule;
  /// What the object should do and, after ", and ", what it does.
  std::string What;
  /// The instruction at which it shows, and the source's location that does
  /// otherwise.
  CodePosition At;
  uint32_t Location = 0;
  /// How the object stopped, and the functions that ran.
  Execution Ending;
};

struct Replayed {
  std::optional<Difference> Differs;
  /// Why the object could not be run to its end; empty if it could.
  StringRef Obstacle;
  uint64_t Steps = 0;
  /// Whether it ran an instruction that no replay had run.
  bool RanNewCode = false;
};

class Replayer {
public:
  /// The IR's module and its executor must have been made for an object with
  /// the same layout. \p Types has the CO-RE relocations, if there are any.
  Replayer(const BpfObject &Object, const btf::Btf *Types,
           const ref::Module &Source, ref::Executor &Reference,
           InterpreterOptions Options);

  Replayed replay(ArrayRef<const ref::Function *> Functions,
                  const ref::Run &Expected, world::World &Outside);

  const Image &image() const { return Program; }
  bool hasRun(CodePosition At) const {
    return Ran[At.Function->SectionIndex][At.Slot];
  }

private:
  friend class Playback;

  /// An instruction that a loader sets by what its system has.
  struct LoaderSite {
    Operation *Op;
    Operation Compiled;
    ref::LoaderAnswer Answer;
    /// For the address of a weak extern, where that is if it exists.
    std::optional<uint64_t> Extern;
  };
  struct SharedRange {
    const ref::Global *Source;
    /// What the object gives it at first. The rest is zeros.
    std::string Initial;
  };

  void findCoreSites(const btf::Btf &Types);
  void findOptionalExterns();
  void shareGlobal(const ref::Global &G);
  const SharedRange *sharedAt(uint64_t Address) const;

  Image Program;
  const ref::Module &Source;
  ref::Executor &Reference;
  InterpreterOptions Options;
  std::vector<LoaderSite> Sites;
  /// By address.
  std::map<uint64_t, SharedRange> Shared;
  /// For each slot of each section.
  std::vector<std::vector<bool>> Ran;
};

} // namespace bpfhunt::effects

#endif
