#include "triage/blame/Blame.h"

#include "harness/case/FlagGroups.h"
#include "harness/oracles/Expectation.h"
#include "harness/readers/log/Signatures.h"
#include "harness/support/Text.h"
#include "reducers/reduce/Source.h"
#include "triage/Identity.h"
#include "triage/bisect/Rejection.h"
#include "triage/bisect/Stages.h"
#include "triage/blame/Needs.h"
#include "triage/blame/Passes.h"
#include "triage/blame/Triggers.h"

namespace bpfhunt {

/// No input that fits in a case file needs this much stack to recurse over.
static constexpr uint64_t AmpleStackBytes = uint64_t(512) << 20;

/// An overflow in a frame that cannot be unwound shows no recursion.
static bool mayOverflow(const Case &C, const Finding &F) {
  return F.Kind == FindingKind::Crash &&
         (F.Site.OverflowsStack || C.options().RaisesBracketDepth);
}

/// A recursion that follows the input's nesting has one cure wherever it is, a
/// limit on depth. One that never ends is a defect of its own. Empty if the
/// stack has no part in the crash.
static std::string blameOverflow(Experiment &Try, const Case &C) {
  constexpr double CpuSeconds = 3;
  const FailureSite &Site = Try.Failure.Site;
  Compilation Roomy =
      Try.compile(C, {.CpuSeconds = CpuSeconds, .StackBytes = AmpleStackBytes});
  if (Roomy.Process.End != Ending::Signaled)
    return DeepNesting.str();
  if (!Site.OverflowsStack)
    return "";
  bool IsEndless = !Roomy.Stacks.empty() &&
                   crashFinding({}, Roomy.Stacks.front()).signature() ==
                       Try.Failure.signature();
  return IsEndless ? "endless recursion through " + Site.Frames
                   : DeepNesting.str();
}

/// The oracle for CO-RE knows the cause of some of its findings.
static bool mayHaveTrigger(const Case &C, const Finding &F) {
  return !C.Object && !F.IsLoss &&
         (F.Kind < FindingKind::Fatal ||
          (F.Kind == FindingKind::Core && F.Cause.empty()));
}

/// The causes that lie in a trait of the input, and that several crashes share.
static std::string blameInput(Experiment &Try, const Case &C) {
  std::string Cause =
      mayHaveTrigger(C, Try.Failure) ? blameTrigger(Try, C) : "";
  return Cause.empty() && mayOverflow(C, Try.Failure) ? blameOverflow(Try, C)
                                                      : Cause;
}

Expected<std::string> blameQuickly(Judge &J, const Case &C, const Finding &F) {
  Experiment Try(J.alone(), F);
  std::string Cause = blameInput(Try, C);
  return Try.conclude(Cause.empty() ? F.cause() : Cause);
}

/// The pass of the optimizer after which the IR is not valid, if the crash
/// comes only in a later one.
static std::string passThatBreaksIR(Experiment &Try, const Case &C) {
  std::optional<Case> Checked = stopAfter(C, Stage::Optimizer);
  if (Try.Failure.Kind != FindingKind::Crash || !Checked ||
      Try.Failure.Site.Pass.empty() || !Try.shows(*Checked))
    return "";
  Command &Last = Checked->Pipeline.back();
  if (Last.Program == Tool::Opt)
    Last.Flags.push_back("-verify-each");
  else
    addCc1Option(Last, "-llvm-verify-each");
  // The verifier itself crashes on a use of what has been freed.
  Verdict V = Try.judge(*Checked);
  const Finding *Crash = V.find(FindingKind::Crash);
  std::string Pass = between(V.Output, "found after pass \"", "\"").str();
  if (Pass.empty() && Crash && StringRef(Crash->Detail).contains("Verifier::"))
    Pass = Crash->Site.Pass;
  return Pass == Try.Failure.Site.Pass ? "" : Pass;
}

/// Machine code that one pass breaks fails in a later one, and in which is a
/// matter of chance.
static std::string blameFailure(Experiment &Try, const Case &C,
                                std::optional<Attribution> &By) {
  if (std::string Pass = passThatBreaksIR(Try, C); !Pass.empty()) {
    By = {.Pass = Pass, .Fault = "broken IR"};
    return "broken IR from " + Pass;
  }
  std::string Construct;
  if (std::optional<Case> Lowered = codeGeneratorInput(Try, C))
    if (Construct = neededConstruct(Try, C, *Lowered); !Construct.empty())
      if (std::string Pass = guiltyCodeGeneratorPass(Try, *Lowered);
          isBpfPass(Pass)) {
        By = {Pass, Construct};
        return "broken machine code from " + Pass + ": " + Construct;
      }
  Verdict V = Try.judge(C.options().VerifiesMachineCode
                            ? C
                            : withOption(C, "-verify-machineinstrs"));
  const Finding *Complaint = V.find(FindingKind::Verifier);
  std::string Flags = neededFlags(Try, C, std::nullopt, FlagScope::Switches);
  Finding Firmest = Complaint ? *Complaint : Try.Failure;
  // An opcode only stands in for the piece of instruction selection at fault,
  // and a construct that is needed tells that better.
  bool NamesConstruct = !Firmest.Site.Opcode.empty() && !Construct.empty();
  if (NamesConstruct)
    Firmest.Site.Opcode.clear();
  std::string Cause =
      NamesConstruct ? Firmest.signature() + ": " + Construct : Firmest.cause();
  return Flags.empty() ? Cause
                       : StringRef(Cause).rtrim('.').str() + "; needs " + Flags;
}

/// For wrong code or a malformed object. Two reductions of one defect differ in
/// most of their instructions and flags, and in which of LLVM's common passes
/// exposes it, so the firmest piece of evidence stands for the rest.
static std::string blameCode(Experiment &Try, const Case &C, Attribution &By) {
  const Finding &F = Try.Failure;
  // Any access may then go astray, at any level of optimization.
  if (F.Kind == FindingKind::WrongCode && hasHugeFrame(Try, C)) {
    By.Construct = HugeFrame;
    return "wrong code from lowering: " + By.Construct;
  }
  std::string Pass = F.Mend.IsInData ? "" : guiltyCodeGeneratorPass(Try, C);
  std::optional<Case> Lowered = codeGeneratorInput(Try, C);
  // A patch only says how the fault of a known pass came out this time.
  std::string What = isBpfPass(Pass) ? "" : F.Mend.Fault;
  // Nor does one mend the addressing of position-independent code.
  if (!What.empty() && !F.Mend.IsInData && needsPic(Try, C))
    What.clear();
  if (What.empty() && Lowered)
    By.Construct = neededConstruct(Try, C, *Lowered);
  else if (!isBpfPass(Pass))
    By.Construct = neededAgreement(Try, C, Lowered);
  if (!By.Construct.empty())
    What = By.Construct;
  bool IsPatched = !What.empty() && By.Construct.empty();
  if (!What.empty() && !isBpfPass(Pass))
    Pass.clear();

  // Flags decide where blocks are split, and not how a table is filled.
  std::string Flags;
  if (Pass.empty() && !F.Mend.IsInData)
    Flags = neededFlags(Try, C, Lowered,
                        IsPatched || What.empty() ? FlagScope::Instructions
                                                  : FlagScope::Passes);
  if (By.Construct == CoreAccess && Flags.empty()) {
    if (std::string Cause = blameTrigger(Try, C); !Cause.empty())
      return Cause;
    Flags = neededBesidesCore(Try, C);
  }
  // Many changes get round a trap, and which of them comes first is chance.
  if (What.empty() && !Flags.empty() && F.Kind == FindingKind::WrongCode &&
      demands(F, Demand::NoSuchInstruction))
    What = F.Rule;
  if (Pass.empty() && What.empty() && F.Kind == FindingKind::WrongCode) {
    Verdict V = Try.judge(C, /*TriesAnyPatch=*/true);
    const Finding *Again = counterpartOf(F, V);
    By.Fault = Again ? Again->Mend.Fault : "";
    What = By.Fault.empty() ? F.Rule : By.Fault;
  }
  By.Pass = Pass;
  By.Flags = Flags;
  return (F.Kind == FindingKind::WrongCode ? "wrong code" : F.Rule) + " from " +
         (Pass.empty() ? "lowering" : Pass) +
         (What.empty() ? "" : ": " + What) +
         (Flags.empty() ? "" : "; needs " + Flags);
}

Expected<std::string> blame(Judge &J, const Case &C, const Finding &F) {
  std::optional<Attribution> Unasked;
  return blameInParts(J, C, F, Unasked);
}

Expected<std::string> blameInParts(Judge &J, const Case &Given,
                                   const Finding &F,
                                   std::optional<Attribution> &By) {
  using enum FindingKind;
  Case C = Given.replaying(F.Input);
  if (F.Kind == Load)
    return blameRejection(J, C, F);
  Experiment Whole(J, F);
  if (std::string Cause = blameInput(Whole, C); !Cause.empty())
    return Whole.conclude(Cause);
  bool IsAboutTypes = F.Kind == Btf || F.Kind == Core;
  bool IsAboutCode = F.Kind == WrongCode || F.Kind == Object;
  // The rule says it all, or experiments would take too long.
  if (C.Object || F.IsLoss || F.Kind == Hang || F.Kind == Memory ||
      F.Kind == Assembly || (IsAboutTypes && F.Cause.empty()) ||
      (IsAboutCode && !F.Cause.empty()))
    return F.cause();

  // What the failure does not need must have no say in its cause.
  Expected<Case> Slice = withoutUnusedDefinitions(C, [&](Case &Less, unsigned) {
    Verdict V = Whole.judge(Less);
    return Whole.conclude(F.Kind == WrongCode
                              ? V.find(F.Kind) != nullptr
                              : V.find(F.signature()) != nullptr);
  });
  if (!Slice)
    return Slice.takeError();
  Expected<Verdict> V = J.alone().judge(*Slice, {.TrustsCalls = true});
  if (!V)
    return V.takeError();
  const Finding *Again = counterpartOf(F, *V);
  // A verdict leaves out wrong code that it has the faulty relocation for.
  if (const Finding *Relocation = V->explanationOf(Again ? *Again : F))
    return Relocation->cause();
  Experiment Try(J.alone(), Again && !isCompileFailure(F.Kind) ? *Again : F);

  return Try.conclude(IsAboutTypes  ? Try.Failure.cause()
                      : IsAboutCode ? blameCode(Try, *Slice, By.emplace())
                                    : blameFailure(Try, *Slice, By));
}

} // namespace bpfhunt
