#include "cli/FailingFile.h"
#include "cli/Subcommands.h"
#include "harness/support/Files.h"
#include "reducers/reduce/Reduce.h"
#include "triage/baseline/Origin.h"
#include "triage/blame/Blame.h"
#include "triage/export/BugReport.h"
#include "triage/export/RegressionTest.h"
#include "llvm/Support/FileSystem.h"

namespace bpfhunt {

namespace {

class Export : public Subcommand {
public:
  void declare(Options &O) override {
    Input.declare(O);
    O.baseline(Input.BaselineName);
    O.flag("--no-reduce", KeepsInput, "Export the file as it is");
    O.text("-o,--output", "DIR", Folder,
           "Where the test and the report go (default: NAME.export, here)");
  }
  Expected<int> run() override;

private:
  Error save(StringRef Name, StringRef Text) const;
  Error saveBoth(Judge &J, const Case &C, Finding F) const;

  FailingFile Input;
  std::string Folder;
  bool KeepsInput = false;
};

} // namespace

Error Export::save(StringRef Name, StringRef Text) const {
  std::string Path = joinPath(Folder, Name);
  if (llvm::sys::fs::equivalent(Path, Input.Path))
    return makeError("'" + Path + "' is the input; give another -o");
  llvm::outs() << Path << "\n";
  return replaceFile(Path, Text);
}

Error Export::saveBoth(Judge &J, const Case &C, Finding F) const {
  std::vector<Toolchain> Own{J.toolchain()};
  if (J.baseline())
    Own.insert(Own.begin(), J.baseline()->toolchain());
  if (Error E = originOf(J, C).moveInto(F.Origin))
    return E;
  Expected<ReleaseMatrix> Matrix = ReleaseMatrix::create(Own);
  if (!Matrix)
    return Matrix.takeError();
  // Its signature says too little for a title.
  Finding Blamed = F;
  if (F.Kind == FindingKind::WrongCode)
    if (Error E = blame(J, C, F).moveInto(Blamed.Cause))
      return E;
  BugFacts Facts{J.toolchain(), C, Blamed};
  Facts.Baseline = &Own.front();
  if (Error E = Matrix->judge(C, F).moveInto(Facts.Releases))
    return E;
  if (Error E = locate(F.IsLoss ? J : J.alone(), C, F).moveInto(Facts.Where))
    return E;
  Expected<Verdict> Stock = J.judgeStock(C, {.Only = F.Kind});
  if (!Stock)
    return Stock.takeError();
  Facts.Output = Stock->Output;
  if (Error E = save("report.md", writeBugReport(Facts)))
    return E;

  Expected<RegressionTest> Test = writeRegressionTest(J.alone(), *Matrix, C, F);
  if (!Test)
    return Test.takeError();
  if (Error E = save(("test" + extensionOf(Test->Lang)).str(), Test->Text))
    return E;
  std::vector<ReleaseVerdict> Tested = Facts.Releases;
  std::erase_if(Tested, [&](const ReleaseVerdict &V) {
    return V.On.RealClang != J.toolchain().RealClang;
  });
  llvm::outs() << "The test fails on "
               << (Tested.empty() ? J.toolchain().Version
                                  : Tested.back().label())
               << (Test->DrawnFrom.empty()
                       ? "; no installed release passes it"
                       : "; the defect does not show on " +
                             listReleases(Test->DrawnFrom, Standing::Good))
               << ".\n";
  return Error::success();
}

Expected<int> Export::run() {
  Expected<std::unique_ptr<Judge>> J =
      createBpfJudge(Input.ToolchainName, Input.BaselineName);
  if (!J)
    return J.takeError();
  Expected<Reproduction> R = Input.reproduceOn(**J);
  if (!R)
    return R.takeError();
  if (R->Result.Findings.empty())
    return Input.explainPassing(**J, R->Result);
  if (R->Input.Lang == Language::Assembly &&
      R->Result.Findings.front().Kind != FindingKind::Assembly &&
      !isCompileFailure(R->Result.Findings.front().Kind))
    return makeError(Input.Path +
                     ": a test of what assembly holds would test no compiler; "
                     "export the source that it was made of");
  if (Folder.empty())
    Folder = Input.stem() + ".export";
  if (Error E = makeFolder(Folder))
    return E;

  Reduced Small{R->Input, R->Result.Findings.front()};
  if (!KeepsInput)
    if (Error E = reduceCase(R->Input, R->Result.Findings.front(), J->get())
                      .moveInto(Small))
      return E;
  if (Error E = saveBoth(**J, Small.Best, Small.Shown))
    return E;
  return Done;
}

std::unique_ptr<Subcommand> createExport() {
  return std::make_unique<Export>();
}

} // namespace bpfhunt
