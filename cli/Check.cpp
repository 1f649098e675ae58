#include "cli/FailingFile.h"
#include "cli/FileVerdict.h"
#include "cli/Subcommands.h"
#include "fuzzers/report/Comparison.h"
#include "harness/judge/AskKernel.h"
#include "harness/readers/input/Load.h"
#include "harness/toolchain/process/Interrupt.h"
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
    O.kernel(KernelImage);
    O.operands("FILE", Operands,
               "C, C++, IR, bitcode, machine IR, a crash script, a finding's "
               "folder or a folder of these");
    Flags = &O.compilerFlags();
  }
  Expected<int> run() override;

private:
  Expected<FileVerdict> judgeFile(Judge &J, StringRef File);
  void print(const FileVerdict &One) const;
  Error printWithKernel(const Guest &Machine, Judge &J,
                        std::vector<FileVerdict> All) const;

  std::string ToolchainName, BaselineName;
  std::string Expect;
  std::string KernelImage;
  bool Json = false;
  bool Blame = false;
  bool Strict = false;
  std::vector<std::string> Operands;
  const std::vector<std::string> *Flags = nullptr;
};

} // namespace

/// The compiler knows IR only as a copy named "case".
static void nameTheFile(std::string &Reason, StringRef File) {
  std::string Copy = ("case" + llvm::sys::path::extension(File) + ":").str();
  if (size_t At = Reason.find(Copy); At != std::string::npos)
    Reason.replace(At, Copy.size() - 1, llvm::sys::path::filename(File));
}

Expected<FileVerdict> Check::judgeFile(Judge &J, StringRef File) {
  Expected<Loaded> All = loadCases(File, *Flags, &J.toolchain());
  if (!All)
    return All.takeError();
  FileVerdict One{File, All->Cases.front()};
  if (std::string Remark =
          remarkOnRelease(One.Input, *Flags, J.toolchain().Release);
      !Remark.empty())
    llvm::errs() << "bpfhunt: " << File << ": " << Remark << "\n";
  Verdict &Whole = One.Result;
  bool Passed = false;
  for (const Case &C : All->Cases) {
    Expected<Verdict> V = J.judge(C);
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
      if (Blame)
        if (Error E = blame(J, C, F).moveInto(F.Cause))
          return E;
      if (Blame && F.IsRegression)
        if (Error E = originOf(J, C).moveInto(F.Origin))
          return E;
      Whole.Findings.push_back(F);
      if (All->Cases.size() > 1)
        One.Runs.push_back(printPipeline(C.Pipeline));
    }
    if (Whole.find(Expect))
      break;
  }
  if (Passed)
    Whole.Refusal.reset();
  nameTheFile(Whole.Reason, File);
  return One;
}

void Check::print(const FileVerdict &One) const {
  if (Json)
    One.printJson(Blame, llvm::outs());
  else
    One.printText(Blame, llvm::outs());
  llvm::outs().flush();
}

/// A kernel that fails does not cost the verdicts.
Error Check::printWithKernel(const Guest &Machine, Judge &J,
                             std::vector<FileVerdict> All) const {
  std::vector<Case> Cases;
  for (FileVerdict &One : All)
    Cases.push_back(std::move(One.Input));
  auto Verdicts = askKernel(Machine, J.compiler(), Cases);
  for (auto [Index, One] : llvm::enumerate(All)) {
    if (Verdicts)
      One.Kernel = std::move((*Verdicts)[Index]);
    print(One);
  }
  return Verdicts.takeError();
}

Expected<int> Check::run() {
  std::optional<Guest> Machine;
  if (!KernelImage.empty())
    if (Error E = Guest::create(KernelImage).moveInto(Machine))
      return E;
  Expected<std::unique_ptr<Judge>> J =
      createBpfJudge(ToolchainName, BaselineName);
  if (!J)
    return J.takeError();

  bool Unreadable = false, Found = false, Refused = false, Missed = false;
  std::vector<FileVerdict> Waiting;
  std::vector<std::string> Files;
  for (StringRef Operand : Operands) {
    Expected<std::vector<std::string>> Inside = listInputs(Operand);
    if (Inside)
      llvm::append_range(Files, *Inside);
    else
      llvm::errs() << "bpfhunt: " << toString(Inside.takeError()) << "\n";
    Unreadable |= !Inside;
  }
  Tally Compared;
  for (StringRef File : Files) {
    Expected<FileVerdict> One = judgeFile(**J, File);
    if (!One && interrupted())
      return One.takeError();
    if (!One) {
      // One bad file does not cost the verdicts on the others.
      llvm::errs() << "bpfhunt: " << toString(One.takeError()) << "\n";
      Unreadable = true;
      continue;
    }
    const Verdict &V = One->Result;
    Compared.countComparison(V);
    Found |= !V.Findings.empty();
    Refused |= V.Findings.empty() && V.Refusal;
    Refused |=
        Strict && llvm::any_of(V.Oracles, std::mem_fn(&OracleReport::hasGap));
    Missed |= !V.find(Expect);
    if (Machine)
      Waiting.push_back(std::move(*One));
    else
      print(*One);
  }
  if (Machine)
    if (Error E = printWithKernel(*Machine, **J, std::move(Waiting)))
      return E;
  if (!Json && Files.size() > 1)
    printParagraphs(describeComparison(Compared), llvm::outs());
  if (Unreadable)
    return BadUsage;
  if (!Expect.empty())
    return !Missed ? Done : Refused ? NotJudged : FoundSomething;
  return Found ? FoundSomething : Refused ? NotJudged : Done;
}

std::unique_ptr<Subcommand> createCheck() { return std::make_unique<Check>(); }

} // namespace bpfhunt
