#include "cli/Subcommands.h"
#include "harness/case/Load.h"
#include "harness/kernel/AskKernel.h"
#include "harness/process/Interrupt.h"
#include "harness/support/Json.h"
#include "harness/support/Text.h"
#include "harness/toolchain/Probes.h"
#include "reducers/blame/Blame.h"

namespace bpfhunt {

namespace {

struct Judged {
  StringRef File;
  Case Input;
  Verdict Result;
  std::optional<KernelVerdict> Kernel;
};

class Check : public Subcommand {
public:
  void declare(Options &O) override {
    O.toolchain(ToolchainName);
    O.flag("--json", Json, "Print one line of JSON for each file");
    O.flag("--blame", Blame, "Work out each finding's cause too");
    O.text("--expect", "SIGNATURE", Expect,
           "Exit with 0 only if every file shows this signature");
    O.kernel(KernelImage);
    O.operands("FILE", Files, "Cases: C, LLVM IR or machine IR");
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
  std::vector<std::string> Files;
  const std::vector<std::string> *Flags = nullptr;
};

} // namespace

Expected<Judged> Check::judgeFile(Judge &J, StringRef File) {
  Expected<Case> C = loadCase(File, *Flags);
  if (!C)
    return C.takeError();
  Expected<Verdict> V = J.judge(*C);
  if (!V)
    return V.takeError();
  if (Blame)
    for (Finding &F : V->Findings)
      if (Error E = blame(J, *C, F).moveInto(F.Cause))
        return E;
  return Judged{File, std::move(*C), std::move(*V)};
}

void Check::printText(const Judged &One) const {
  const auto &[File, Input, V, Kernel] = One;
  raw_ostream &Out = llvm::outs();
  if (V.Findings.empty())
    Out << File << ": " << nameOf(V.outcome())
        << (V.Reason.empty() ? "" : ": " + V.Reason) << "\n";
  for (const Finding &F : V.Findings) {
    Out << File << ": " << nameOf(F.Is) << ": " << F.Signature << "\n  "
        << F.Detail << "\n";
    if (Blame)
      Out << "  cause: " << F.Cause << "\n";
  }
  if (Kernel)
    for (StringRef Line : Kernel->describe())
      Out << "  Linux " << Kernel->Release << ": " << Line << "\n";
}

void Check::printJson(const Judged &One) const {
  const auto &[File, Input, V, Kernel] = One;
  llvm::json::OStream Out(llvm::outs());
  Out.object([&] {
    Out.attribute("file", jsonText(File));
    Out.attribute("verdict", nameOf(V.outcome()));
    if (V.Findings.empty() && V.Refusal)
      Out.attribute("reason", jsonText(V.Reason));
    Out.attributeArray("findings", [&] {
      for (const Finding &F : V.Findings)
        Out.object([&] {
          Out.attribute("kind", nameOf(F.Is));
          Out.attribute("signature", jsonText(F.Signature));
          Out.attribute("detail", jsonText(F.Detail));
          if (Blame)
            Out.attribute("cause", jsonText(F.Cause));
        });
    });
    if (Kernel)
      Out.attribute("kernel", *Kernel);
  });
  llvm::outs() << "\n";
}

void Check::print(const Judged &One) const {
  Json ? printJson(One) : printText(One);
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
  Expected<Toolchain> T = findToolchain(ToolchainName);
  if (!T)
    return T.takeError();
  Expected<std::unique_ptr<Judge>> J = Judge::create(*T);
  if (!J)
    return J.takeError();
  if (Error E = requireBpf((*J)->compiler()))
    return E;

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
    Missed |= !V.find(Expect);
    Machine ? Waiting.push_back(std::move(*One)) : print(*One);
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
