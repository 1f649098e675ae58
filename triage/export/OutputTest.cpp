#include "triage/export/OutputTest.h"

#include "harness/case/EarlyProducts.h"
#include "triage/baseline/LoadComparison.h"
#include "triage/bisect/Rejection.h"
#include "triage/bisect/Stages.h"
#include "triage/blame/Needs.h"
#include "triage/blame/Passes.h"
#include "triage/export/Checks.h"
#include "triage/export/Drafts.h"
#include "triage/export/Patterns.h"

namespace bpfhunt {

namespace {
class OutputTester {
public:
  OutputTester(Bench &On, const Case &Original, const TestForm &Form)
      : On(On), Original(Original), Form(Form), C(Form.Input), F(Form.Shown),
        Try(On.Bad.alone(), F) {}

  Expected<TriedDraft> choose();

private:
  template <typename T> T orNothing(Expected<T> Value) {
    if (Value)
      return std::move(*Value);
    Trouble = toString(Value.takeError());
    return {};
  }
  std::string outputOf(Judge &J, const Case &Input, View V) {
    return orNothing(
        On.Views.outputOf(J, Input, V, {.CpuSeconds = trialSecondsFor(F)}));
  }
  const std::string &outputOf(Judge &J, View V);
  std::vector<Judge *> passing(const TestDraft &D);

  void findGoodReleases();
  std::string sourceAsIR();
  std::vector<TestDraft> draftsFromOracle();
  std::vector<Case> cures();
  std::optional<TestDraft> draftFromRightOutput(bool HasDraft);
  /// An older release may be right only because it lacks the feature.
  bool mayHaveFix(const Judge &J) const {
    return F.IsLoss || J.toolchain().Release >= On.Bad.toolchain().Release;
  }
  View viewOfKind() const;

  Bench &On;
  const Case &Original;
  const TestForm &Form;
  const Case &C;
  const Finding &F;
  Experiment Try;
  /// The releases that get this form right, and those that cannot read it.
  std::vector<Judge *> Good, Unable;
  std::map<std::pair<Judge *, View>, std::string> Outputs;
  std::optional<std::string> Trouble;
};
} // namespace

const std::string &OutputTester::outputOf(Judge &J, View V) {
  auto [Entry, IsNew] = Outputs.try_emplace({&J, V});
  if (IsNew)
    Entry->second = outputOf(J, C, V);
  return Entry->second;
}

std::vector<Judge *> OutputTester::passing(const TestDraft &D) {
  std::vector<Judge *> All;
  llvm::copy_if(Good, std::back_inserter(All), [&](Judge *J) {
    return satisfies(D.Checks, outputOf(*J, D.Reads));
  });
  return All;
}

void OutputTester::findGoodReleases() {
  for (Judge *J : On.Good) {
    Standing Kind =
        Form.CanBeJudged
            ? orNothing(judgeRelease(*J, C, F, trialSecondsFor(F))).Kind
            : Standing::Good;
    if (Kind == Standing::Good)
      Good.push_back(J);
    else if (Kind == Standing::Unjudged)
      Unable.push_back(J);
  }
}

/// A front end that fails leaves it to another release to say what is defined.
std::string OutputTester::sourceAsIR() {
  if (C.Lang != Language::C)
    return C.Lang == Language::IR ? C.Source : "";
  for (const std::unique_ptr<Judge> &J : llvm::reverse(On.Matrix.judges()))
    if (std::string IR = outputOf(*J, stopBeforePasses(C), View::IR);
        !IR.empty())
      return IR;
  return "";
}

std::vector<TestDraft> OutputTester::draftsFromOracle() {
  if (isCompileFailure(F.Kind))
    return draftsForFailure(C, sourceAsIR(), F);
  Artifacts Made(C, On.Bad.compiler());
  std::vector<TestDraft> All =
      F.Kind == FindingKind::Btf    ? draftsForTypes(Made, F)
      : F.Kind == FindingKind::Core ? draftsForRelocation(Made, F)
                                    : draftsForCode(Made, F);
  if (Error E = Made.takeError())
    Trouble = toString(std::move(E));
  return All;
}

/// Changes that get the faulty compiler round its fault, and leave the code
/// much as a fix would.
std::vector<Case> OutputTester::cures() {
  std::vector<Case> All;
  if (F.Kind == FindingKind::Load) {
    GuiltyPass Pass = orNothing(findRejectingPass(On.Bad.alone(), C, F));
    std::optional<Case> Optimizer = stopAfter(C, Stage::Optimizer);
    if (Pass.Number && Pass.InCodeGenerator)
      All.push_back(withPassLimit(C, Pass.Number - 1));
    else if (Pass.Number && Optimizer)
      All.push_back(startAtCodeGenerator(
          C, Try.compile(withPassLimit(*Optimizer, Pass.Number - 1)).Product));
    return All;
  }
  if (F.Kind != FindingKind::WrongCode && F.Kind != FindingKind::Object)
    return All;
  std::vector<std::optional<Case>> Changes{
      withOption(C, "-relocation-model=static"),
      withOption(C, "-start-before=gc-lowering")};
  if (C.Lang == Language::IR)
    Changes.push_back(withoutConstants(C));
  if (GuiltyPass Pass = bisectPasses(Try, C); Pass.Number)
    Changes.push_back(withPassLimit(C, Pass.Number - 1));
  for (const std::optional<Case> &Changed : Changes)
    if (Changed && Try.isCured(*Changed))
      return {*Changed};
  return All;
}

View OutputTester::viewOfKind() const {
  if (F.Kind == FindingKind::Btf)
    return View::Types;
  if (F.Kind == FindingKind::Core)
    return View::Disassembly;
  return F.IsLoss && F.Kind == FindingKind::Object ? View::Symbols
                                                   : View::Assembly;
}

std::optional<TestDraft> OutputTester::draftFromRightOutput(bool HasDraft) {
  std::vector<Case> Cured = cures();
  for (View V : {viewOfKind(), View::Disassembly}) {
    // Releases differ in their code whatever becomes of the types.
    if (F.Kind == FindingKind::Btf && V != View::Types)
      break;
    std::vector<std::string> Right;
    for (Judge *J : Good)
      if (mayHaveFix(*J))
        Right.push_back(outputOf(*J, V));
    for (const Case &Changed : Cured)
      Right.push_back(outputOf(On.Bad, Changed, V));
    // An older release alone is the last resort, since most of what it does
    // differently is beside the point.
    if (Right.empty() && HasDraft)
      break;
    for (Judge *J : Good)
      if (!mayHaveFix(*J))
        Right.push_back(outputOf(*J, V));
    for (Judge *J : Unable)
      if (Right.empty())
        Right.push_back(outputOf(*J, Original, V));
    llvm::erase(Right, "");
    if (std::optional<TestDraft> D = tellApart(V, Right, outputOf(On.Bad, V)))
      return D;
  }
  return std::nullopt;
}

Expected<TriedDraft> OutputTester::choose() {
  findGoodReleases();
  std::vector<TestDraft> All = draftsFromOracle();
  std::erase_if(All, [&](const TestDraft &D) {
    return D.Checks.empty() || satisfies(D.Checks, outputOf(On.Bad, D.Reads));
  });
  auto IsLater = [&](Judge *J) { return mayHaveFix(*J); };
  std::erase_if(All, [&](const TestDraft &D) {
    return D.NeedsWitness && llvm::none_of(passing(D), IsLater);
  });
  auto IsBorneOut = [&](const TestDraft &D) {
    return llvm::none_of(Good, IsLater) || llvm::any_of(passing(D), IsLater);
  };
  if (!isCompileFailure(F.Kind) && llvm::none_of(All, [&](const TestDraft &D) {
        return !D.OnlyForbids && IsBorneOut(D);
      }))
    if (std::optional<TestDraft> D = draftFromRightOutput(!All.empty()))
      All.push_back(*D);
  auto Best = std::ranges::max_element(All, {}, [&](const TestDraft &D) {
    return std::pair(IsBorneOut(D), !D.OnlyForbids);
  });
  TriedDraft Result =
      Best != All.end()
          ? TriedDraft{*Best, passing(*Best)}
          : TriedDraft{forbidAll(viewOfKind(), outputOf(On.Bad, viewOfKind())),
                       {},
                       /*IsInverted=*/true};
  if (Trouble)
    return makeError(*Trouble);
  return Try.conclude(Result);
}

Expected<TriedDraft> draftOutputTest(Bench &On, const Case &Original,
                                     const TestForm &Form) {
  return OutputTester(On, Original, Form).choose();
}

} // namespace bpfhunt
