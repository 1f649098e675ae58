#include "cli/FailingFile.h"
#include "cli/Subcommands.h"
#include "cli/Workers.h"
#include "harness/artifacts/SelfContained.h"
#include "harness/support/Files.h"
#include "reducers/reduce/Reduce.h"
#include "triage/bisect/DefaultCpu.h"
#include "triage/export/BugReport.h"
#include "llvm/Support/FileSystem.h"

namespace bpfhunt {

namespace {

class Export : public Subcommand {
public:
  void declare(Options &O) override {
    Input.declare(O);
    O.baseline(Input.BaselineName);
    O.jobs(Jobs);
    O.flag("--no-reduce", KeepsInput, "Export the file as it is");
    O.text("-o,--output", "DIR", Folder,
           "Where the test and the report go (default: NAME.export, here)");
  }
  Expected<int> run() override;

private:
  Error save(StringRef Name, StringRef Text) const;
  Error saveBoth(Judge &J, const Reduced &Small, const Case &Unreduced) const;

  FailingFile Input;
  std::string Folder;
  std::optional<uint64_t> Jobs;
  bool KeepsInput = false;
};

} // namespace

/// A file that is there may have been edited, so it is moved to a free name.
static Error setAside(const std::string &Path, StringRef Text) {
  if (!llvm::sys::fs::exists(Path) ||
      llvm::expectedToOptional(readFile(Path)) == Text)
    return Error::success();
  std::string Free;
  for (unsigned N = 1; Free.empty() || llvm::sys::fs::exists(Free); ++N)
    Free = formatv("{0}.~{1}~", Path, N);
  if (Error E = moveFile(Path, Free))
    return E;
  llvm::errs() << Path << ": the earlier file differs, and is kept as " << Free
               << "\n";
  return Error::success();
}

Error Export::save(StringRef Name, StringRef Text) const {
  std::string Path = joinPath(Folder, Name);
  if (llvm::sys::fs::equivalent(Path, Input.Path))
    return makeError("'" + Path + "' is the input; give another -o");
  if (Error E = setAside(Path, Text))
    return E;
  llvm::outs() << Path << "\n";
  return replaceFile(Path, Text);
}

static void printStanding(const BugFacts &Facts) {
  const ReleaseVerdict *Own = nullptr;
  for (const ReleaseVerdict &V : Facts.Releases)
    if (V.On.RealClang == Facts.On.RealClang)
      Own = &V;
  const RegressionTest &Test = Facts.Test;
  llvm::outs() << "The test fails on "
               << (Own ? Own->label() : Facts.On.Version)
               << (Test.Passing.empty()
                       ? "; no installed release passes it"
                       : "; it passes on " +
                             listReleases(Test.Passing, Standing::Good))
               << ".\nIt belongs in " << Test.Folder << ".\n";
  if (Test.OnlyForbids)
    llvm::outs() << "It only rules out today's fault. Add checks of the right "
                    "output once that is fixed.\n";
}

Error Export::saveBoth(Judge &J, const Reduced &Small,
                       const Case &Unreduced) const {
  Expected<BugFacts> Facts = gatherFacts(J, Small.Best, Small.Shown, Unreduced);
  // A short input that more releases get wrong makes the better report.
  constexpr size_t ShortBytes = 2 << 10;
  if (Facts && !Facts->BadUnreduced.empty()) {
    Expected<Case> Whole = selfContained(J.compiler(), Unreduced);
    if (!Whole)
      return Whole.takeError();
    if (Whole->Source.size() <= ShortBytes)
      Facts = gatherFacts(J, *Whole, Small.Shown, *Whole);
  }
  if (!Facts)
    return Facts.takeError();
  if (Error E = save("report.md", writeBugReport(*Facts)))
    return E;
  if (Error E = save(("test" + extensionOf(Facts->Test.Input.Lang)).str(),
                     Facts->Test.Text))
    return E;
  printStanding(*Facts);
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

  Expected<std::optional<Case>> Pinned =
      withDefaultCpu(**J, R->Input, R->Result.Findings.front());
  if (!Pinned)
    return Pinned.takeError();
  R->Input = Pinned->value_or(R->Input);

  Reduced Small{R->Input, R->Result.Findings.front()};
  if (!KeepsInput) {
    std::vector<std::unique_ptr<Judge>> Owned;
    Expected<std::vector<Judge *>> Judges =
        judgesLike(**J, jobsOf(Jobs), Owned);
    if (!Judges)
      return Judges.takeError();
    if (Error E = reduceCase(R->Input, R->Result.Findings.front(), *Judges)
                      .moveInto(Small))
      return E;
  }
  if (Error E = saveBoth(**J, Small, R->Input))
    return E;
  return Done;
}

std::unique_ptr<Subcommand> createExport() {
  return std::make_unique<Export>();
}

} // namespace bpfhunt
