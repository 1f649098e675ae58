// Finds the optional pass without which a finding does not show.

#ifndef BPFHUNT_REDUCERS_BLAME_PASSES_H
#define BPFHUNT_REDUCERS_BLAME_PASSES_H

#include "harness/verdict/Judge.h"

namespace bpfhunt {

/// Whether \p C shows \p F. Any wrong code counts as the same.
Expected<bool> shows(Judge &J, const Case &C, const Finding &F);

/// \p C with an option of LLVM's given to its last stage.
Case withOption(Case C, StringRef Option);
/// \p C with only its first \p Limit passes, of those that can be skipped.
Case withPassLimit(const Case &C, size_t Limit);

struct GuiltyPass {
  /// As -opt-bisect-limit prints it. Empty if the finding shows with every
  /// optional pass skipped.
  std::string Name;
  bool InCodeGenerator = false;
  /// Its place among the passes that can be skipped, from 1.
  size_t Number = 0;
};

/// The pass whose running brings \p F about, by -opt-bisect-limit on the last
/// stage. It may only be the one that exposes another's fault.
Expected<GuiltyPass> bisectPasses(Judge &J, const Case &C, const Finding &F);

} // namespace bpfhunt

#endif
