#include "triage/rank/OtherTarget.h"

#include "triage/Identity.h"

namespace bpfhunt {

/// A compile that takes this long for x86-64 hangs there too.
static constexpr double CpuSeconds = 2;

static Case forX86(Case C) {
  const std::string Triple = "x86_64-linux-gnu";
  for (Command &Stage : C.Pipeline) {
    replaceFlags(Stage, Setting::Cpu);
    replaceFlags(Stage, Setting::Features);
    replaceFlags(Stage, Setting::StackLimit);
    if (Stage.Program != Tool::Clang)
      replaceFlags(Stage, Setting::Target, {"-mtriple=" + Triple});
    else if (isCc1(Stage))
      replaceFlags(Stage, Setting::Target, {"-triple", Triple});
    else
      replaceFlags(Stage, Setting::Target,
                   {"--target=" + Triple, "-fno-pic", "-mlong-double-64",
                    "-fno-asynchronous-unwind-tables"});
  }
  C.Calls.clear();
  C.Inputs.clear();
  return C;
}

static Expected<OtherTarget> compileForX86(Judge &J, const Case &C,
                                           const Finding &F) {
  Expected<Verdict> V = J.judge(
      forX86(C),
      {.CpuSeconds = F.Kind == FindingKind::Hang ? CpuSeconds : HangSeconds,
       .Only = F.Kind});
  if (!V)
    return V.takeError();
  if (counterpartOf(F, *V))
    return OtherTarget::Fails;
  // BPF's builtins are refused there, and so is all by a build without x86.
  return V->Refusal || V->compileFailure() ? OtherTarget::Untried
                                           : OtherTarget::Passes;
}

static Expected<OtherTarget> runOnX86(Artifacts &Made) {
  const Case &C = Made.Input;
  if (C.Calls.empty() || Made.Options.IsBigEndian || !Made.ir())
    return OtherTarget::Untried;
  const Prototypes &Types = Made.ir()->Types;
  for (const Call &One : C.Calls)
    if (!One.Result || !Types.count(One.Function) ||
        !misuseOf(One, Types.at(One.Function)).empty())
      return OtherTarget::Untried;
  const Compilation &Built = Made.variant(forX86(C)).compilation();
  if (!Built.succeeded())
    return OtherTarget::Untried;
  Expected<Reference> Ran = runOnHost(Built.Product, C.Calls, Types);
  if (!Ran)
    return Ran.takeError();
  if (Ran->Kind != Reference::Status::Known)
    return OtherTarget::Untried;
  for (auto [One, Value] : llvm::zip(C.Calls, Ran->Values))
    if ((*One.Result & Types.at(One.Function).Result.mask()) != Value.Result)
      return OtherTarget::Fails;
  return OtherTarget::Passes;
}

Expected<OtherTarget> tryOnX86(Judge &J, const Case &C, const Finding &F) {
  if (isMachineLevel(C.Lang) ||
      (!isCompileFailure(F.Kind) && F.Kind != FindingKind::WrongCode))
    return OtherTarget::Unrelated;
  if (F.IsLoss)
    return OtherTarget::Untried;
  if (isCompileFailure(F.Kind))
    return compileForX86(J, C, F);
  Artifacts Made(C, J.compiler());
  Expected<OtherTarget> Result = runOnX86(Made);
  if (Error E = Made.takeError())
    return llvm::joinErrors(std::move(E), Result.takeError());
  return Result;
}

} // namespace bpfhunt
