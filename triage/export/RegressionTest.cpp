#include "triage/export/RegressionTest.h"

#include "harness/case/FlagGroups.h"
#include "harness/oracles/Expectation.h"
#include "harness/support/Text.h"
#include "triage/Title.h"
#include "triage/bisect/Stages.h"
#include "triage/blame/Experiment.h"
#include "triage/blame/Needs.h"
#include "triage/export/AssemblyTest.h"
#include "triage/export/ComparingTest.h"
#include "triage/export/Expected.h"
#include "triage/export/LinkTest.h"
#include "triage/export/Lower.h"
#include "triage/export/OutputTest.h"
#include "triage/export/PassTest.h"
#include "triage/export/Tidy.h"

#include "llvm/Support/Regex.h"

namespace bpfhunt {

/// A longer source is in the report, and would bury the test.
static constexpr size_t MaxSourceLines = 40, CommentColumns = 77;

/// A comment must not be taken for a directive of lit's or FileCheck's.
static std::string defused(StringRef Line) {
  static const llvm::Regex Directive(
      "(RUN|CHECK[-A-Z0-9]*|XFAIL|REQUIRES|UNSUPPORTED|DEFINE|END|CALL)([:.])");
  std::string Text = Line.str();
  while (Directive.match(Text))
    Text = Directive.sub("\\1 \\2", Text);
  return Text;
}

static void appendWrapped(std::vector<std::string> &Lines, StringRef Text) {
  Lines.emplace_back();
  for (StringRef Word : llvm::split(Text, ' ')) {
    if (!Lines.back().empty() &&
        Lines.back().size() + Word.size() >= CommentColumns)
      Lines.emplace_back();
    Lines.back() += (Lines.back().empty() ? "" : " ") + Word.str();
  }
}

static std::string print(const TestParts &Parts, const Case &Original,
                         ArrayRef<std::string> Purpose) {
  const Case &Input = Parts.Input;
  std::vector<std::string> Head, About, Origin;
  if (!Parts.Requires.empty())
    Head.push_back("REQUIRES: " + Parts.Requires.str());
  for (const std::string &Command : Parts.Commands)
    Head.push_back("RUN: " + Command);
  for (StringRef Paragraph : Purpose)
    if (!Paragraph.empty())
      appendWrapped(About, defused(oneLine(Paragraph, 1000)));
  std::string Source = Original.body();
  if (SmallVector<StringRef, 0> Lines = splitLines(Source);
      Input.Lang == Language::IR && Original.Lang == Language::C &&
      Lines.size() <= MaxSourceLines) {
    Origin.push_back("Source:");
    for (StringRef Line : Lines)
      Origin.push_back(Line.empty() ? "" : "  " + defused(Line));
    Stage Last = Input.Pipeline.size() > 1 ? Stage::FrontEnd : Stage::Optimizer;
    llvm::append_values(
        Origin, "Compilation flags:",
        "  clang " +
            defused(joinWords(stopAfter(Original, Last)->Pipeline[0].Flags)));
  }
  std::string Text;
  for (ArrayRef<std::string> Lines :
       {ArrayRef(Head), ArrayRef(About), ArrayRef(Origin),
        ArrayRef(Parts.Checks)}) {
    for (const std::string &Line : Lines)
      Text +=
          commentOf(Input.Lang).str() + (Line.empty() ? "" : " ") + Line + "\n";
    Text += Lines.empty() ? "" : "\n";
  }
  return Text + (Input.Lang == Language::IR && !Parts.HasParts
                     ? spaced(Input.body())
                     : Input.body());
}

static TestParts partsOf(const TriedDraft &Tried, const Case &C) {
  TestParts Parts{runLinesOf(C, Tried.Best.Reads), C, Tried.Best.Checks};
  if (Tried.Best.Reads == View::Types)
    Parts.Folder = "llvm/test/CodeGen/BPF/BTF";
  if (Tried.IsInverted) {
    std::string &Last = Parts.Commands.back();
    Last.insert(Last.rfind("FileCheck"), "not ");
    Parts.Note =
        "FIXME: The checks are of the wrong output, and have to fail. Replace "
        "them by checks of the right output, and remove the `not`.";
  }
  return Parts;
}

static Expected<TestParts> draftTest(Bench &On, const Case &C, const Finding &F,
                                     RegressionTest &Test) {
  if (F.OptionalOracle == "link" && !demands(F, Demand::SymbolIsLocal))
    return testOfLinking(On.Bad, On.Views, C, F);
  bool IsOfAssembler = C.Lang == Language::Assembly || !F.Encoding.empty();
  TestForm Form{C, F};
  if (!IsOfAssembler)
    if (Error E = chooseForm(On.Bad, C, F).moveInto(Form))
      return E;

  if (isPatchedByChance(F))
    Form.Shown.Mend = {};

  if (demands(F, Demand::SameUnderAnyHeap))
    return testOfRepeat(Form.Input);
  if (demands(F, Demand::SameWithoutDebugInfo))
    return testOfDebugInfo(Form.Input);
  if (IsOfAssembler || F.Kind == FindingKind::Assembly) {
    Artifacts Made(Form.Input, On.Bad.compiler());
    TestParts Parts =
        IsOfAssembler ? testOfAssembly(Made, F) : testOfPrinter(Made);
    if (Error E = Made.takeError())
      return E;
    return Parts;
  }
  Expected<std::optional<TestParts>> OfPass = testOfIRPass(On, Form.Input, F);
  if (!OfPass)
    return OfPass.takeError();
  if (*OfPass)
    return **OfPass;
  // A fix that only gets round the failure must not pass.
  Expected<std::string> Complaint = verifiersComplaint(On.Bad, Form.Input, F);
  if (!Complaint)
    return Complaint.takeError();
  if (!Complaint->empty())
    Form.Input = withOption(Form.Input, "-verify-machineinstrs");
  Expected<TriedDraft> Tried = draftOutputTest(On, C, Form);
  if (!Tried)
    return Tried.takeError();
  // If no fixed release passes it, a part of the fix lies in the front end.
  auto IsLater = [&](Judge *J) {
    return J->toolchain().Release > On.Bad.toolchain().Release;
  };
  if (F.Kind == FindingKind::Btf && Form.Input.Lang != C.Lang &&
      C.Pipeline.size() == 1 && llvm::any_of(On.Good, IsLater) &&
      llvm::none_of(Tried->Passing, IsLater)) {
    TestForm Whole{isCc1(C.Pipeline[0]) ? C : withoutDriver(C), F};
    Expected<TriedDraft> Again = draftOutputTest(On, C, Whole);
    if (!Again)
      return Again.takeError();
    if (llvm::any_of(Again->Passing, IsLater)) {
      Form = Whole;
      *Tried = *Again;
    }
  }
  On.Good = Tried->Passing;
  Test.OnlyForbids = Tried->Best.OnlyForbids;
  TestParts Parts = partsOf(*Tried, Form.Input);
  if (!Tried->Best.Remark.empty())
    Parts.Expectation = describeExpectation(C, F) + " " + Tried->Best.Remark;
  if (F.Kind == FindingKind::Btf)
    Parts.Folder = "llvm/test/CodeGen/BPF/BTF";
  if (F.Kind == FindingKind::Core ||
      (F.Blamed && F.Blamed->Construct == CoreAccess))
    Parts.Folder = "llvm/test/CodeGen/BPF/CORE";
  return Parts;
}

Expected<RegressionTest> writeRegressionTest(Judge &Bad,
                                             const ReleaseMatrix &Matrix,
                                             ArrayRef<ReleaseVerdict> Row,
                                             const Case &C, const Finding &F) {
  Bench On{Bad, {}, Matrix, Viewer(Matrix)};
  // A release with another finding may only show this defect in another way.
  for (auto [J, V] : llvm::zip(Matrix.judges(), Row))
    if (V.Kind == Standing::Good && (V.Note.empty() || F.IsRegression))
      On.Good.insert(On.Good.begin(), J.get());
  RegressionTest Test;
  Expected<TestParts> Parts = draftTest(On, C, F, Test);
  if (!Parts)
    return Parts.takeError();
  if (Parts->Input.Lang != Language::Assembly &&
      Parts->Input.Pipeline[0].Program == Tool::Clang) {
    Parts->Folder = "clang/test/CodeGen";
    Parts->Requires = "bpf-registered-target";
  }
  Test.Input = Parts->Input;
  Test.Folder = Parts->Folder;
  Test.Expectation = Parts->Expectation.empty() ? describeExpectation(C, F)
                                                : Parts->Expectation;
  Test.Text = print(
      *Parts, demands(F, Demand::SameWithoutDebugInfo) ? withDebugInfo(C) : C,
      {Test.Expectation,
       "This guards against the defect \"" + titleOf(F) + "\".",
       Parts->Note.str()});
  for (auto [J, V] : llvm::zip(Matrix.judges(), Row))
    if (llvm::is_contained(On.Good, J.get()))
      Test.Passing.push_back(V);
  return Test;
}

} // namespace bpfhunt
