#include "triage/blame/Experiment.h"

#include "harness/toolchain/Invocation.h"
#include "triage/Identity.h"

namespace bpfhunt {

template <typename T> T Experiment::orNothing(Expected<T> Value, T Nothing) {
  if (Value)
    return std::move(*Value);
  Trouble = toString(Value.takeError());
  return Nothing;
}

Verdict Experiment::judge(const Case &C, bool TriesAnyPatch) {
  if (Trouble)
    return {};
  return orNothing(J.judge(C, {.Only = Failure.Kind,
                               .TrustsCalls = true,
                               .TriesAnyPatch = TriesAnyPatch}),
                   {});
}

Compilation Experiment::compile(const Case &C, const Limits &Limit) {
  Compilation Failed{{.Code = 1}};
  return Trouble || llvm::errorToBool(checkTools(J.toolchain(), C))
             ? Failed
             : orNothing(J.compiler().compile(C, Limit), Failed);
}

bool Experiment::shows(const Case &C) {
  return counterpartOf(Failure, judge(C));
}

bool Experiment::isCured(const Case &C) {
  Verdict V = judge(C);
  if (counterpartOf(Failure, V) || !V.gapFor(Failure.Kind).empty())
    return false;
  // A failure that comes and goes may only have passed by luck.
  return !orNothing(
              J.judgeStock(C, {.Only = Failure.Kind, .TrustsCalls = true}), {})
              .find(Failure.Kind) ||
         V.find(Failure.Kind);
}

Case withOption(Case C, const Twine &Option) {
  addLlvmOption(C.Pipeline.back(), Option);
  return C;
}

} // namespace bpfhunt
