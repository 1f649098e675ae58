#include "triage/export/Form.h"

#include "harness/case/FlagGroups.h"
#include "harness/oracles/Expectation.h"
#include "harness/readers/listing/Listing.h"
#include "harness/readers/object/Difference.h"
#include "triage/Identity.h"
#include "triage/baseline/LoadComparison.h"
#include "triage/bisect/Rejection.h"
#include "triage/bisect/Releases.h"
#include "triage/export/ComparingTest.h"
#include "triage/export/Lower.h"
#include "triage/export/Tidy.h"

#include "llvm/Support/SaveAndRestore.h"

namespace bpfhunt {

double trialSecondsFor(const Finding &F) {
  constexpr double SecondsOfKnownHang = 2;
  return F.Kind == FindingKind::Hang ? SecondsOfKnownHang : HangSeconds;
}

Expected<std::string> verifiersComplaint(Judge &J, const Case &C,
                                         const Finding &F) {
  if ((F.Kind != FindingKind::Crash && F.Kind != FindingKind::Fatal) ||
      F.IsLoss || C.Lang == Language::Assembly ||
      C.options().VerifiesMachineCode)
    return "";
  Expected<Verdict> V = J.alone().judge(withOption(C, "-verify-machineinstrs"),
                                        {.Only = FindingKind::Verifier});
  if (!V)
    return V.takeError();
  const Finding *Complaint = V->find(FindingKind::Verifier);
  return Complaint ? Complaint->Detail : "";
}

namespace {
class FormChooser {
public:
  FormChooser(Judge &J, const Case &C, const Finding &F)
      : Bad(J.alone()), Baseline(J.baseline()), C(C), F(F) {}

  Expected<TestForm> choose();

private:
  /// The oracles for these take only C.
  bool isJudgedOnlyAsC() const {
    return demands(F, Demand::SameWithoutDebugInfo) ||
           demands(F, Demand::SymbolIsLocal) ||
           (F.Kind == FindingKind::Core && !C.Relocate.empty() && !F.At);
  }
  /// Nothing if either has no object.
  Expected<std::optional<bool>> haveSameCode(const Case &A, const Case &B);
  Expected<std::optional<Finding>> shownIn(const Case &Form);
  Expected<std::optional<TestForm>> firstShowing(ArrayRef<Case> Forms);

  Judge &Bad;
  Judge *Baseline;
  const Case &C;
  const Finding &F;
  /// Whether a form shows the defect if it compiles to what the case does.
  bool ComparesOutput = isJudgedOnlyAsC();
};
} // namespace

Expected<std::optional<bool>> FormChooser::haveSameCode(const Case &A,
                                                        const Case &B) {
  Artifacts One(A, Bad.compiler());
  Artifacts &Other = One.variant(B);
  std::optional<bool> Same;
  if (One.btf() && Other.btf())
    Same = One.btf()->Relocations.size() == Other.btf()->Relocations.size() &&
           (F.Kind != FindingKind::Btf ||
            listBtfTypes(*One.btf()) == listBtfTypes(*Other.btf())) &&
           llvm::none_of(compareObjects(*One.object(), "", *Other.object(), ""),
                         [](const ObjectDifference &D) {
                           return D.In == ObjectDifference::Part::Code;
                         });
  if (Error E = One.takeError())
    return E;
  return Same;
}

Expected<std::optional<Finding>> FormChooser::shownIn(const Case &Form) {
  auto If = [&](bool Shows) { return Shows ? std::optional(F) : std::nullopt; };
  if (ComparesOutput) {
    bool Differs = demands(F, Demand::SameWithoutDebugInfo);
    Expected<std::optional<bool>> Same =
        haveSameCode(Form, Differs ? withoutDebugInfo(Form) : C);
    if (!Same)
      return Same.takeError();
    return If(*Same == !Differs);
  }
  if (F.IsLoss) {
    // A form that gives the baseline nothing to emit loses nothing.
    for (auto [J, Wanted] :
         {std::pair(&Bad, Standing::Bad), {Baseline, Standing::Good}}) {
      Expected<ReleaseVerdict> V = judgeRelease(*J, Form, F);
      if (!V)
        return V.takeError();
      if (V->Kind != Wanted)
        return std::nullopt;
    }
    return F;
  }
  Expected<Verdict> V = Bad.judge(
      standingAlone(Form, F),
      {.CpuSeconds = trialSecondsFor(F), .Only = F.Kind, .TrustsCalls = true});
  if (!V)
    return V.takeError();
  const Finding *Again = counterpartOf(F, *V);
  return Again ? std::optional(*Again) : std::nullopt;
}

Expected<std::optional<TestForm>>
FormChooser::firstShowing(ArrayRef<Case> Forms) {
  for (const Case &Form : Forms) {
    std::optional<Finding> Shown;
    if (Error E = shownIn(Form).moveInto(Shown))
      return E;
    if (!Shown)
      continue;
    if (Form.Lang != Language::IR)
      return TestForm{Form, *Shown, !ComparesOutput};
    Error Trouble = Error::success();
    Case Tidied = tidy(Form, [&](const Case &Less) {
      std::optional<Finding> Again;
      if (!Trouble)
        Trouble = shownIn(Less).moveInto(Again);
      if (!Again || Again->signature() != Shown->signature())
        return false;
      Shown = Again;
      return true;
    });
    if (Trouble)
      return Trouble;
    return TestForm{Tidied, *Shown, !ComparesOutput};
  }
  return std::nullopt;
}

Expected<TestForm> FormChooser::choose() {
  Case Whole = demands(F, Demand::SameWithoutDebugInfo) ? withDebugInfo(C) : C;
  std::vector<Case> Forms;
  if (!isMachineLevel(C.Lang) && !F.InFrontEnd)
    if (Error E = lowerCase(Bad.compiler(), Whole).moveInto(Forms))
      return E;
  // The optimizer makes relocations, so a test of them has to run it.
  bool NeedsOptimizer =
      F.Kind == FindingKind::Core && C.options().RunsOptimizer;
  // The code generator cannot bring back a check that the optimizer has spoilt.
  if (F.Kind == FindingKind::Load) {
    Expected<GuiltyPass> Pass = findRejectingPass(Bad, C, F);
    if (!Pass)
      return Pass.takeError();
    NeedsOptimizer = Pass->Number && !Pass->InCodeGenerator;
  }
  if (NeedsOptimizer)
    std::erase_if(Forms,
                  [](const Case &Form) { return Form.Pipeline.size() == 1; });
  std::optional<TestForm> Chosen;
  if (Error E = firstShowing(Forms).moveInto(Chosen))
    return E;
  // IR is trusted where C is held against its DWARF, or against its symbols.
  if (!Chosen && F.Kind == FindingKind::Btf && F.Wanted &&
      F.OptionalOracle.empty()) {
    llvm::SaveAndRestore Comparing(ComparesOutput, true);
    if (Error E = firstShowing(Forms).moveInto(Chosen))
      return E;
  }
  if (!Chosen && C.Lang == Language::C && C.Pipeline.size() == 1 &&
      !isCc1(C.Pipeline[0]))
    if (Error E = firstShowing(withoutDriver(Whole)).moveInto(Chosen))
      return E;
  if (!Chosen)
    if (Error E = firstShowing(Whole).moveInto(Chosen))
      return E;
  return Chosen.value_or(TestForm{Whole, F});
}

Expected<TestForm> chooseForm(Judge &J, const Case &C, const Finding &F) {
  return FormChooser(J, C, F).choose();
}

} // namespace bpfhunt
