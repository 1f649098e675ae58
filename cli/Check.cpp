#include "cli/FailingFile.h"
#include "cli/Subcommands.h"
#include "harness/judge/AskKernel.h"
#include "harness/readers/input/Load.h"
#include "harness/support/Json.h"
#include "harness/support/Text.h"
#include "harness/toolchain/process/Interrupt.h"
#include "triage/blame/Blame.h"

#include "llvm/Support/Path.h"

namespace bpfhunt {

namespace {

struct Judged {
  StringRef File;
  /// The first way to compile it that has a finding, or else the first.
  Case Input;
  /// On all the ways together.
  Verdict Result;
  std::optional<KernelVerdict> Kernel;
  /// If there are several ways, the first that shows each finding.
  std::vector<std::string> Runs;
};

class Check : public Subcommand {
public:
  void declare(Options &O) override {
    O.toolchain(ToolchainName);
    O.flag("--json", Json, "Print one line of JSON for each file");
    O.flag("--blame", Blame, "Work out each finding's cause too");
    O.flag("--strict", Strict,
           "Exit with 3 if an oracle that applies to a file could not run");
    O.text("--expect", "SIGNATURE", Expect,
           "Exit with 0 only if every file shows this signature");
    O.kernel(KernelImage);
    O.operands("FILE", Files,
               "C, C++, IR, bitcode, machine IR, a crash script or a finding's "
               "folder");
    Flags = &O.compilerFlags();
  }
  Expected<int> run() override;

private:
  Expected<Judged> judgeFile(Judge &J, StringRef File);
  void printText(const Judged &One) const;
  void printJson(const Judged &One) const;
  void print(const Judged &One) const;
  Error printWithKernel(const Guest &Machine, Judge &J,
                        std::vector<Judged> All) const;

  std::string ToolchainName;
  std::string Expect;
  std::string KernelImage;
  bool Json = false;
  bool Blame = false;
  bool Strict = false;
  std::vector<std::string> Files;
  const std::vector<std::string> *Flags = nullptr;
};

} // namespace

/// Takes in the oracles' reports on another way to compile a file. What tells
/// more counts: a failure, then a gap, then a pass.
static void mergeReports(std::vector<OracleReport> &Into,
                         ArrayRef<OracleReport> Others) {
  Into.resize(Others.size(), {.Skipped = Skip{.Applies = false}});
  for (auto [Kept, Other] : llvm::zip(Into, Others)) {
    bool Failed = Kept.Failed || Other.Failed;
    if (Kept.Name.empty() || std::pair(Other.hasGap(), Other.applies()) >
                                 std::pair(Kept.hasGap(), Kept.applies()))
      Kept = Other;
    Kept.Failed = Failed;
  }
}

/// "checked: compile, object; skipped: calls (the reason)".
static std::string describeCoverage(const Verdict &V) {
  std::vector<std::string> Checked, Skipped, Idle;
  for (const OracleReport &R : V.Oracles)
    if (R.hasGap())
      Skipped.push_back(R.Name + " (" + oneLine(R.Skipped->describe()) + ")");
    else
      (R.applies() ? Checked : Idle).push_back(R.Name);
  std::vector<std::string> Parts;
  for (auto [Heading, Names] : {std::pair("checked: ", Checked),
                                {"skipped: ", Skipped},
                                {"nothing to check: ", Idle}})
    if (!Names.empty())
      Parts.push_back(Heading + llvm::join(Names, ", "));
  return llvm::join(Parts, "; ");
}

/// The compiler knows IR only as a copy named "case".
static void nameTheFile(std::string &Reason, StringRef File) {
  std::string Copy = ("case" + llvm::sys::path::extension(File) + ":").str();
  if (size_t At = Reason.find(Copy); At != std::string::npos)
    Reason.replace(At, Copy.size() - 1, llvm::sys::path::filename(File));
}

Expected<Judged> Check::judgeFile(Judge &J, StringRef File) {
  Expected<Loaded> All = loadCases(File, *Flags, &J.toolchain());
  if (!All)
    return All.takeError();
  Judged One{File, All->Cases.front()};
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
    mergeReports(Whole.Oracles, V->Oracles);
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

void Check::printText(const Judged &One) const {
  const auto &[File, Input, V, Kernel, Runs] = One;
  raw_ostream &Out = llvm::outs();
  if (V.Findings.empty())
    Out << File << ": " << nameOf(V.outcome())
        << (V.Refusal ? ": " + V.Reason : "") << "\n";
  for (const auto &[Index, F] : llvm::enumerate(V.Findings)) {
    Out << File << ": " << nameOf(F.Kind) << ": " << F.signature() << "\n  "
        << F.Detail << "\n";
    if (Index < Runs.size())
      Out << "  run: " << Runs[Index] << "\n";
    if (Blame)
      Out << "  cause: " << F.Cause << "\n";
  }
  if (Kernel)
    for (StringRef Line : Kernel->describe())
      Out << "  Linux " << Kernel->Release << ": " << Line << "\n";
  if (V.outcome() == Outcome::Ok)
    Out << "  " << describeCoverage(V) << "\n";
}

void Check::printJson(const Judged &One) const {
  const auto &[File, Input, V, Kernel, Runs] = One;
  llvm::json::OStream Out(llvm::outs());
  Out.object([&] {
    Out.attribute("file", jsonText(File));
    Out.attribute("verdict", nameOf(V.outcome()));
    if (V.Findings.empty() && V.Refusal)
      Out.attribute("reason", jsonText(V.Reason));
    Out.attributeArray("findings", [&] {
      for (const auto &[Index, F] : llvm::enumerate(V.Findings))
        Out.object([&] {
          Out.attribute("kind", nameOf(F.Kind));
          Out.attribute("signature", jsonText(F.signature()));
          Out.attribute("detail", jsonText(F.Detail));
          if (Index < Runs.size())
            Out.attribute("run", jsonText(Runs[Index]));
          if (Blame)
            Out.attribute("cause", jsonText(F.Cause));
        });
    });
    Out.attributeObject("oracles", [&] {
      for (const OracleReport &R : V.Oracles)
        Out.attributeObject(R.Name, [&] {
          Out.attribute("result", R.result());
          Out.attribute("reason",
                        R.Skipped ? jsonText(R.Skipped->describe()) : "");
          Out.attribute("applies", R.applies());
        });
    });
    if (Kernel)
      Out.attribute("kernel", *Kernel);
  });
  llvm::outs() << "\n";
}

void Check::print(const Judged &One) const {
  if (Json)
    printJson(One);
  else
    printText(One);
  llvm::outs().flush();
}

/// A kernel that fails does not cost the verdicts.
Error Check::printWithKernel(const Guest &Machine, Judge &J,
                             std::vector<Judged> All) const {
  std::vector<Case> Cases;
  for (Judged &One : All)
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
  Expected<std::unique_ptr<Judge>> J = createBpfJudge(ToolchainName);
  if (!J)
    return J.takeError();

  bool Unreadable = false, Found = false, Refused = false, Missed = false;
  std::vector<Judged> Waiting;
  for (StringRef File : Files) {
    Expected<Judged> One = judgeFile(**J, File);
    if (!One && interrupted())
      return One.takeError();
    if (!One) {
      // One bad file does not cost the verdicts on the others.
      llvm::errs() << "bpfhunt: " << toString(One.takeError()) << "\n";
      Unreadable = true;
      continue;
    }
    const Verdict &V = One->Result;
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
  if (Unreadable)
    return BadUsage;
  if (!Expect.empty())
    return !Missed ? Done : Refused ? NotJudged : FoundSomething;
  return Found ? FoundSomething : Refused ? NotJudged : Done;
}

std::unique_ptr<Subcommand> createCheck() { return std::make_unique<Check>(); }

} // namespace bpfhunt
