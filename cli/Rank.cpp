#include "cli/FailingFile.h"
#include "cli/Subcommands.h"
#include "fuzzers/hits/Assessment.h"
#include "fuzzers/store/Ranking.h"
#include "harness/readers/input/Load.h"
#include "harness/support/Files.h"
#include "harness/support/Text.h"
#include "harness/toolchain/process/Interrupt.h"
#include "triage/blame/Blame.h"
#include "triage/rank/CorpusIndex.h"

#include "llvm/Support/FileSystem.h"

namespace bpfhunt {

namespace {

class RankCommand : public Subcommand {
public:
  void declare(Options &O) override {
    O.toolchain(ToolchainName);
    O.kernel();
    O.flag("--json", Json, "Print one line of JSON for each finding");
    O.text("--expect", "TEXT", Wanted,
           "Of a file's findings, take the one of this kind, or with this text "
           "in its signature");
    O.operands("PATH", Operands,
               "The folder of a run or of a finding, which is listed as it is "
               "stored; or a failing file, or a folder of them");
    Flags = &O.compilerFlags();
  }
  Expected<int> run() override;

private:
  Error addOperand(StringRef Operand);
  Error startCompilers();
  Error addFile(const std::string &Path);
  Error addFinding(Judge &J, const std::string &Path, const Reproduction &R);
  void print(size_t Number, const StoredFinding &F) const;

  std::string ToolchainName, Wanted;
  std::vector<std::string> Operands;
  const std::vector<std::string> *Flags = nullptr;
  bool Json = false;

  std::unique_ptr<Judge> Chosen;
  ReleaseMatrix Matrix;
  /// ReadFrom.Folder of each is the file or the folder that it came from.
  std::vector<StoredFinding> Findings;
  int ExitCode = Done;
};

} // namespace

Error RankCommand::addFinding(Judge &J, const std::string &Path,
                              const Reproduction &R) {
  StoredFinding F{R.Result.Findings.front()};
  F.ReadFrom.Folder = Path;
  IndexEntry Indexed = lookUpInIndex(Path, F.What.Kind);
  F.Users = annotationsOf(R.Input);
  F.Users.add({.Link = Indexed.Report});
  if (Error E = Matrix
                    .judge(R.Input, F.What, secondsOnOtherRelease(F.What.Kind),
                           Indexed.Releases)
                    .moveInto(F.Shown.Releases))
    return E;
  if (Error E = blameInParts(J, R.Input, F.What, F.What.Blamed)
                    .moveInto(F.What.Cause))
    return E;
  if (Error E = measureExposure(J, R.Input, F.What).moveInto(F.Shown.Exposed))
    return E;
  Findings.push_back(std::move(F));
  return Error::success();
}

/// The defect is the one on the chosen toolchain, or else on the newest release
/// that has any.
Error RankCommand::addFile(const std::string &Path) {
  std::vector<Judge *> Judges{Chosen.get()};
  for (const std::unique_ptr<Judge> &J : llvm::reverse(Matrix.judges()))
    Judges.push_back(J.get());
  std::string Refusal;
  bool Judged = false;
  for (Judge *J : Judges) {
    Expected<Reproduction> R =
        reproduce(*J, Path, {*Flags, Wanted, /*TryOtherFlags=*/J == Judges[0]});
    if (!R && (J == Judges[0] || interrupted()))
      return R.takeError();
    // An older release cannot read newer bitcode.
    if (!R) {
      consumeError(R.takeError());
      continue;
    }
    if (!R->Result.Findings.empty())
      return addFinding(*J, Path, *R);
    Judged |= !R->Result.Refusal;
    if (J == Judges[0])
      Refusal = R->Result.Reason;
  }
  llvm::errs() << Path << ": "
               << (Judged ? "no finding on any installed release"
                          : "not judged: " + Refusal)
               << "\n";
  if (!Judged && ExitCode == Done)
    ExitCode = NotJudged;
  return Error::success();
}

Error RankCommand::startCompilers() {
  if (Chosen)
    return Error::success();
  if (Error E = createBpfJudge(ToolchainName).moveInto(Chosen))
    return E;
  return ReleaseMatrix::create(Chosen->toolchain()).moveInto(Matrix);
}

Error RankCommand::addOperand(StringRef Operand) {
  if (isRunFolder(Operand)) {
    Expected<RunFolder> Run = readRunFolder(Operand);
    if (Run)
      llvm::append_range(Findings, Run->Findings);
    return Run.takeError();
  }
  if (llvm::sys::fs::exists(joinPath(Operand, FindingFile)))
    return readFinding(Operand).moveInto(Findings.emplace_back());
  Expected<std::vector<InputFile>> Files = listInputs(Operand);
  if (!Files)
    return Files.takeError();
  if (!Files->front().Pipelines.empty())
    return makeError("to rank a project's findings, store them with 'check -o "
                     "DIR', and give that folder");
  if (Error E = startCompilers())
    return E;
  for (const InputFile &File : *Files)
    if (Error E = addFile(File.Path)) {
      if (interrupted())
        return E;
      // One bad file does not cost the others.
      llvm::errs() << "bpfhunt: " << toString(std::move(E)) << "\n";
      ExitCode = BadUsage;
    }
  return Error::success();
}

void RankCommand::print(size_t Number, const StoredFinding &F) const {
  raw_ostream &Out = llvm::outs();
  Rank Ranked = rankOf(F);
  // Only a run gives a finding a status.
  bool IsStored = !F.ReadFrom.OurFiles.empty();
  if (!Json) {
    Out << formatv("{0}{1}. {2}{3}\n   {4}\n   {5}\n", Number > 1 ? "\n" : "",
                   Number, IsStored ? nameOf(F.State).str() + " " : "",
                   oneLine(F.kindAndTitle()),
                   oneLine(Ranked.explanation(), 1000), F.ReadFrom.Folder);
    return;
  }
  llvm::json::Object Keys = keysOf(Ranked);
  if (F.Shown.Exposed)
    for (auto &[Name, Value] : keysOf(*F.Shown.Exposed))
      Keys[Name] = std::move(Value);
  Keys["file"] = jsonText(F.ReadFrom.Folder);
  Keys["kind"] = nameOf(F.What.Kind);
  Keys["title"] = jsonText(F.title());
  Keys["cause"] = jsonText(F.What.cause());
  Keys["releases"] = F.Shown.Releases;
  if (IsStored)
    Keys["status"] = nameOf(F.State);
  Out << std::move(Keys) << "\n";
}

Expected<int> RankCommand::run() {
  for (StringRef Operand : Operands)
    if (Error E = addOperand(Operand))
      return E;
  rankFindings(Findings);
  for (auto [Index, F] : llvm::enumerate(Findings))
    print(Index + 1, F);
  if (Findings.empty() && ExitCode == Done && !Json)
    llvm::outs() << "No findings\n";
  return ExitCode;
}

std::unique_ptr<Subcommand> createRank() {
  return std::make_unique<RankCommand>();
}

} // namespace bpfhunt
