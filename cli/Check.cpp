#include "cli/CheckSummary.h"
#include "cli/CheckedRun.h"
#include "cli/FailingFile.h"
#include "cli/Subcommands.h"
#include "cli/Workers.h"
#include "fuzzers/report/Comparison.h"
#include "harness/judge/AskKernel.h"
#include "harness/machines/kernel/Guest.h"
#include "harness/readers/input/Load.h"
#include "harness/support/Stopwatch.h"
#include "harness/toolchain/process/InheritedLimits.h"
#include "harness/toolchain/process/Interrupt.h"
#include "triage/baseline/OldFailure.h"
#include "triage/baseline/Origin.h"
#include "triage/blame/Blame.h"

#include "llvm/Support/Path.h"

namespace bpfhunt {

namespace {

class Check : public Subcommand {
public:
  void declare(Options &O) override {
    O.toolchain(ToolchainName);
    O.baseline(BaselineName);
    O.flag("--json", Json, "Print one line of JSON for each file");
    O.flag("--blame", Blame, "Work out each finding's cause too");
    O.flag("--strict", Strict,
           "Exit with 3 if an oracle that applies to a file could not run");
    O.text("--expect", "SIGNATURE", Expect,
           "Exit with 0 only if every file shows this signature");
    O.text("--object", "OBJ", ObjectPath,
           "Judge this object as what the compiler made of FILE");
    O.oracles(Oracles);
    O.known(KnownPaths);
    O.kernel();
    O.jobs(Jobs);
    O.text("-o,--output", "DIR", Folder,
           "Keep the findings there, reduced, as a run");
    O.operands("FILE", Operands,
               "C, C++, IR, bitcode, machine IR, assembly, an object, a crash "
               "script, a "
               "folder or a compile_commands.json");
    Flags = &O.compilerFlags();
  }
  Expected<int> run() override;

private:
  Error listFiles();
  Error openStore(Judge &J);
  Expected<FileVerdict> judgeFile(Judge &J, const InputFile &File);
  Error judgeAndPrint(Judge &J, size_t Index);
  void take(FileVerdict One);
  void print(const FileVerdict &One) const;

  int exitCode() const;

  std::string ToolchainName, BaselineName, Expect, ObjectPath, Folder;
  bool Json = false, Blame = false, Strict = false;
  std::optional<uint64_t> Jobs;
  std::vector<std::string> Operands, KnownPaths, Oracles;
  const std::vector<std::string> *Flags = nullptr;

  std::vector<InputFile> Files;
  /// Whether an operand was a folder or a database.
  bool IsProject = false;
  std::shared_ptr<const std::string> Object;
  std::unique_ptr<CheckedRun> Stored;

  std::mutex Lock;
  /// Those that wait for an earlier file, by their place. A string is an error.
  std::map<size_t, std::variant<FileVerdict, std::string>> Early;
  size_t Printed = 0;
  Stopwatch SinceProgress;
  std::string KernelFailure;
  CheckSummary Summary;
  bool Found = false, Refused = false, Missed = false;
};

} // namespace

/// Plain lines of progress come no more often than this.
static constexpr double ProgressSeconds = 5;

/// The compiler knows IR only as a copy named "case".
static void nameTheFile(std::string &Reason, StringRef File, Language Lang) {
  std::string Copy = ("case" + extensionOf(Lang) + ":").str();
  if (size_t At = Reason.find(Copy);
      At != std::string::npos && Lang != Language::C)
    Reason.replace(At, Copy.size() - 1, llvm::sys::path::filename(File));
}

Expected<FileVerdict> Check::judgeFile(Judge &J, const InputFile &File) {
  Expected<Loaded> All = loadCases(File, *Flags, &J.toolchain());
  if (!All)
    return All.takeError();
  if (Object) {
    All->Cases.resize(1);
    All->Cases[0].Object = Object;
  }
  FileVerdict One{File.Path, All->Cases.front()};
  One.HasSeveralWays = All->Cases.size() > 1;
  One.Unfollowed = All->Unfollowed;
  if (std::string Remark =
          remarkOnRelease(One.Input, *Flags, J.toolchain().Release);
      !Remark.empty())
    One.Remarks.push_back(Remark);
  Verdict &Whole = One.Result;
  bool Passed = false, NeedsCause = Blame || Stored || (IsProject && !Json);
  for (Case &C : All->Cases) {
    Case Asking = C;
    Asking.askFor(Oracles);
    Expected<Verdict> V = judgeApartFromOldFailure(J, Asking);
    if (!V)
      return V.takeError();
    One.merge(*V);
    Passed |= !V->Refusal;
    if (V->Refusal && !Whole.Refusal)
      std::tie(Whole.Refusal, Whole.Reason) = std::tie(V->Refusal, V->Reason);
    std::erase_if(V->Findings,
                  [&](const Finding &F) { return Whole.find(F.signature()); });
    if (Whole.Findings.empty() && !V->Findings.empty())
      One.Input = C;
    for (Finding &F : V->Findings) {
      Case Shown = C;
      Shown.askFor(F.OptionalOracle);
      if (NeedsCause)
        if (Error E = blameInParts(J, Shown, F, F.Blamed).moveInto(F.Cause))
          return E;
      if (NeedsCause && F.IsRegression)
        if (Error E = originOf(J, C).moveInto(F.Origin))
          return E;
      Whole.Findings.push_back(F);
      One.Ways.push_back({std::move(Shown)});
    }
    if (Whole.find(Expect))
      break;
  }
  if (Passed)
    Whole.Refusal.reset();
  nameTheFile(Whole.Reason, File.Path, One.Input.Lang);
  if (!selectedKernel().empty())
    if (Error E = askKernel(J.compiler(), One.Input).moveInto(One.Kernel)) {
      // A kernel that fails does not cost the verdicts that do not need it.
      std::lock_guard Guard(Lock);
      KernelFailure = toString(std::move(E));
    }
  if (Error E = Stored ? Stored->add(J, One) : Error::success())
    return E;
  return One;
}

void Check::print(const FileVerdict &One) const {
  for (StringRef Remark : One.Remarks)
    llvm::errs() << "bpfhunt: " << One.File << ": " << Remark << "\n";
  if (Json)
    One.printJson(Blame, llvm::outs());
  else
    One.printText(Blame, llvm::outs());
  llvm::outs().flush();
}

void Check::take(FileVerdict One) {
  const Verdict &V = One.Result;
  Summary.add(One);
  Found |= llvm::any_of(One.Ways, [&](const FileVerdict::Way &W) {
    return KnownPaths.empty() || W.State < Status::Known;
  });
  Refused |= V.Findings.empty() && V.Refusal;
  Refused |=
      Strict && (!One.Unfollowed.empty() ||
                 llvm::any_of(V.Oracles, std::mem_fn(&OracleReport::hasGap)));
  Missed |= !V.find(Expect);
  print(One);
}

/// Verdicts come in the order of the files, whichever is done first.
Error Check::judgeAndPrint(Judge &J, size_t Index) {
  Expected<FileVerdict> One = judgeFile(J, Files[Index]);
  if (!One && interrupted())
    return One.takeError();
  std::lock_guard Guard(Lock);
  bool IsLive = Files.size() > 1 && llvm::errs().is_displayed();
  llvm::errs() << (IsLive ? "\r\033[K" : "");
  // One bad file does not cost the verdicts on the others.
  if (One)
    Early.emplace(Index, std::move(*One));
  else
    Early.emplace(Index, toString(One.takeError()));
  for (; !Early.empty() && Early.begin()->first == Printed; ++Printed) {
    auto Next = std::move(Early.extract(Early.begin()).mapped());
    if (auto *Why = std::get_if<std::string>(&Next)) {
      llvm::errs() << "bpfhunt: " << *Why << noteOnLowLimits() << "\n";
      ++Summary.Unreadable;
    } else {
      take(std::get<FileVerdict>(std::move(Next)));
    }
  }
  size_t Done = Printed + Early.size();
  if (Done < Files.size() &&
      (IsLive || (IsProject && SinceProgress.seconds() > ProgressSeconds))) {
    llvm::errs() << formatv("{0} of {1} files{2}", Done, Files.size(),
                            IsLive ? "" : "\n");
    SinceProgress = {};
  }
  return Error::success();
}

Error Check::listFiles() {
  for (StringRef Operand : Operands) {
    Expected<std::vector<InputFile>> Inside = listInputs(Operand);
    if (!Inside) {
      llvm::errs() << "bpfhunt: " << toString(Inside.takeError()) << "\n";
      ++Summary.Unreadable;
      continue;
    }
    IsProject |= Inside->front().Path != Operand;
    llvm::append_range(Files, *Inside);
  }
  if (ObjectPath.empty())
    return Error::success();
  if (Files.size() > 1 || !BaselineName.empty())
    return makeError("--object goes with one FILE, and not with --against");
  return loadObject(ObjectPath).moveInto(Object);
}

Error Check::openStore(Judge &J) {
  Expected<KnownCases> Known = loadKnown(KnownPaths);
  if (!Known)
    return Known.takeError();
  if (Error E = CheckedRun::open(Folder, J, *Known).moveInto(Stored))
    return E;
  return forEachJob(J, jobsOf(Jobs), Known->Cases.size(),
                    [&](Judge &Own, size_t Index) {
                      return Stored->addKnown(Own, Known->Cases[Index]);
                    });
}

int Check::exitCode() const {
  if (Summary.Unreadable)
    return BadUsage;
  if (!Expect.empty())
    return !Missed ? Done : Refused ? NotJudged : FoundSomething;
  return Found ? FoundSomething : Refused ? NotJudged : Done;
}

Expected<int> Check::run() {
  bool Stores = !Folder.empty() || !KnownPaths.empty();
  std::unique_ptr<Judge> J;
  if (Error E =
          createBpfJudge(ToolchainName, BaselineName, /*Identifies=*/Stores)
              .moveInto(J))
    return E;
  if (Error E = listFiles())
    return E;
  Error Result = Stores ? openStore(*J) : Error::success();
  if (!Result)
    Result = forEachJob(
        *J, jobsOf(Jobs), Files.size(),
        [&](Judge &Own, size_t Index) { return judgeAndPrint(Own, Index); });

  if (!Result && !KernelFailure.empty())
    Result = makeError(KernelFailure);

  // With --json, standard output has nothing but a line for each file.
  raw_ostream &Out = Json ? llvm::errs() : llvm::outs();
  bool IsWhole = !Result;
  if (IsWhole && IsProject)
    Summary.print(Out);
  if (IsWhole && Files.size() > 1 && Folder.empty())
    printParagraphs(describeComparison(Summary.Count), Out);
  if (Stored)
    Result = llvm::joinErrors(std::move(Result),
                              Stored->finish(Summary.Count, IsWhole, Out));
  if (Result)
    return Result;
  return exitCode();
}

std::unique_ptr<Subcommand> createCheck() { return std::make_unique<Check>(); }

} // namespace bpfhunt
