// Changes a failing case, compiles it again, and sees what becomes of the
// failure. An error is a broken environment or an interrupt.

#ifndef BPFHUNT_TRIAGE_BLAME_EXPERIMENT_H
#define BPFHUNT_TRIAGE_BLAME_EXPERIMENT_H

#include "harness/judge/Judge.h"

namespace bpfhunt {

class Experiment {
public:
  Experiment(Judge &J, Finding Failure) : J(J), Failure(std::move(Failure)) {}

  Judge &J;
  const Finding Failure;

  /// Whether \p C still has the failure.
  bool shows(const Case &C);
  /// Whether the oracle that found the failure judges \p C, and it is gone.
  bool isCured(const Case &C);
  /// The verdict of that oracle.
  Verdict judge(const Case &C, bool TriesAnyPatch = false);
  Compilation compile(const Case &C, const Limits &Limit = {});

  /// \p Value, unless an experiment could not be made.
  template <typename T> Expected<T> conclude(T Value) {
    if (Trouble)
      return makeError(*Trouble);
    return Value;
  }

private:
  template <typename T> T orNothing(Expected<T> Value, T Nothing);

  std::optional<std::string> Trouble;
};

/// \p C with an option of LLVM's given to its last stage.
Case withOption(Case C, const Twine &Option);

} // namespace bpfhunt

#endif
