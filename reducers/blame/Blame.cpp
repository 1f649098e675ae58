#include "reducers/blame/Blame.h"

#include "harness/failure/Signatures.h"
#include "harness/interpreter/Interpreter.h"
#include "reducers/blame/Passes.h"

namespace bpfhunt {

/// No input that fits in a case file needs this much stack to recurse over.
static constexpr uint64_t AmpleStackBytes = uint64_t(512) << 20;

static std::string causeOf(const Finding &F) {
  return F.Cause.empty() ? F.Signature : F.Cause;
}

/// A recursion that follows the input's nesting has one cure wherever it is, a
/// limit on depth. One that never ends is a defect of its own.
static Expected<std::string> blameOverflow(Judge &J, const Case &C,
                                           const Finding &F) {
  constexpr double CpuSeconds = 3;
  bool Recurses = StringRef(F.Signature).starts_with(StackOverflow);
  Expected<Compilation> Roomy = J.compiler().compile(
      C, {.CpuSeconds = CpuSeconds, .StackBytes = AmpleStackBytes});
  if (!Roomy)
    return Roomy.takeError();
  if (Roomy->Process.End == Ending::Signaled && !Roomy->Stacks.empty() &&
      crashFinding({}, Roomy->Stacks.front()).Signature == F.Signature &&
      Recurses)
    return "endless recursion" + F.Signature.substr(StackOverflow.size());
  if (Roomy->Process.End == Ending::Signaled && !Recurses)
    return causeOf(F);
  return DeepNesting.str();
}

Expected<std::string> blameQuickly(Judge &J, const Case &C, const Finding &F) {
  // An overflow in a frame that cannot be unwound shows no recursion.
  if (F.Is == Kind::Crash &&
      (StringRef(F.Signature).starts_with(StackOverflow) ||
       C.flagValue("-fbracket-depth=")))
    return blameOverflow(J, C, F);
  return causeOf(F);
}

/// One pass reads inline assembly, to find `may_goto`. What it does with the
/// blocks around one fails in many places, and not with a plain `goto`.
static Expected<bool> needsMayGoto(Judge &J, Case C) {
  constexpr StringRef Prefix = "may_", Word = "may_goto";
  if (!StringRef(C.Source).contains(Word))
    return false;
  for (size_t At; (At = C.Source.find(Word)) != std::string::npos;)
    C.Source.erase(At, Prefix.size());
  Expected<Verdict> V = J.judge(C, {.Only = Kind::Crash});
  if (!V)
    return V.takeError();
  return V->outcome() == Outcome::Ok;
}

/// Machine code that one pass breaks fails in a later one, and in which is a
/// matter of chance. The machine verifier's first complaint is the cause.
static Expected<std::string> blameFailure(Judge &J, const Case &C,
                                          const Finding &F) {
  Expected<bool> MayGoto = needsMayGoto(J, C);
  if (!MayGoto)
    return MayGoto.takeError();
  if (*MayGoto)
    return "the blocks around a may_goto are broken";
  constexpr StringRef Verify = "-verify-machineinstrs";
  Expected<Verdict> V = J.judge(C.hasFlag(Verify) ? C : withOption(C, Verify),
                                {.Only = Kind::Verifier});
  if (!V)
    return V.takeError();
  bool Complains = !V->Findings.empty() && V->Findings[0].Is == Kind::Verifier;
  return blameQuickly(J, C, Complains ? V->Findings[0] : F);
}

/// Reduction watches the calls alone, so the relocations are looked at here.
static Expected<std::string> blameWrongCode(Judge &J, const Case &C,
                                            const Finding &F) {
  Expected<Verdict> V = J.judge(C, {.TrustsCalls = true});
  if (!V)
    return V.takeError();
  const Finding *Again = V->find(F.Signature);
  if (const Finding *Relocation = Again ? V->explanationOf(*Again) : nullptr)
    return causeOf(*Relocation);
  return blameCode(J, C, F);
}

Expected<std::string> blame(Judge &J, const Case &C, const Finding &F) {
  // Only one pass inserts the casts.
  if (F.Signature == nameOf(Trap::UncastArena))
    return F.Signature;
  if (F.Is == Kind::WrongCode)
    return blameWrongCode(J, C, F);
  if (F.Is == Kind::Object && F.Cause.empty())
    return blameCode(J, C, F);
  if (F.Is == Kind::Crash || F.Is == Kind::Fatal || F.Is == Kind::Verifier)
    return blameFailure(J, C, F);
  return blameQuickly(J, C, F);
}

} // namespace bpfhunt
