// Finds the optional pass without which a finding does not show.

#ifndef BPFHUNT_TRIAGE_BLAME_PASSES_H
#define BPFHUNT_TRIAGE_BLAME_PASSES_H

#include "triage/blame/Experiment.h"

namespace bpfhunt {

/// The one pass of BPF's code generator that works on IR.
constexpr StringRef BackendIRPass = "BPF Check And Adjust IR";

struct GuiltyPass {
  /// As -opt-bisect-limit prints it. Empty if the finding shows with every
  /// optional pass skipped.
  std::string Name;
  bool InCodeGenerator = false;
  /// Its place among the passes that can be skipped, from 1.
  size_t Number = 0;
};

/// \p C with only its first \p Limit passes, of those that can be skipped.
Case withPassLimit(const Case &C, size_t Limit);

/// The passes of the last stage that can be skipped, in order.
std::vector<GuiltyPass> listPasses(Experiment &Try, const Case &C);

/// The pass whose running brings the failure about, by -opt-bisect-limit on the
/// last stage. It may only be the one that exposes another's fault.
GuiltyPass bisectPasses(Experiment &Try, const Case &C);

/// The pass of the code generator without which \p C is right, if there is one.
/// Passes that only shape what the rest sees are not named.
std::string guiltyCodeGeneratorPass(Experiment &Try, const Case &C);

/// Whether the pass is the BPF target's own.
inline bool isBpfPass(StringRef Name) {
  return Name.starts_with_insensitive("BPF");
}

bool selectsInstructions(const GuiltyPass &Pass);

} // namespace bpfhunt

#endif
