#include "cli/Subcommands.h"
#include "harness/case/Load.h"
#include "harness/process/Interrupt.h"
#include "harness/support/Json.h"
#include "harness/support/Text.h"
#include "harness/toolchain/Probes.h"
#include "reducers/blame/Blame.h"

namespace bpfhunt {

namespace {

class Check : public Subcommand {
public:
  void declare(Options &O) override {
    O.toolchain(ToolchainName);
    O.flag("--json", Json, "Print one line of JSON for each file");
    O.flag("--blame", Blame, "Work out each finding's cause too");
    O.text("--expect", "SIGNATURE", Expect,
           "Exit with 0 only if every file shows this signature");
    O.operands("FILE", Files, "Cases: C, LLVM IR or machine IR");
    Flags = &O.compilerFlags();
  }
  Expected<int> run() override;

private:
  Expected<Verdict> judgeFile(Judge &J, StringRef File);
  void printText(StringRef File, const Verdict &V) const;
  void printJson(StringRef File, const Verdict &V) const;

  std::string ToolchainName;
  std::string Expect;
  bool Json = false;
  bool Blame = false;
  std::vector<std::string> Files;
  const std::vector<std::string> *Flags = nullptr;
};

} // namespace

Expected<Verdict> Check::judgeFile(Judge &J, StringRef File) {
  Expected<Case> C = loadCase(File, *Flags);
  if (!C)
    return C.takeError();
  Expected<Verdict> V = J.judge(*C);
  if (V && Blame)
    for (Finding &F : V->Findings)
      if (Error E = blame(J, *C, F).moveInto(F.Cause))
        return E;
  return V;
}

void Check::printText(StringRef File, const Verdict &V) const {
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
}

void Check::printJson(StringRef File, const Verdict &V) const {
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
  });
  llvm::outs() << "\n";
}

Expected<int> Check::run() {
  Expected<Toolchain> T = findToolchain(ToolchainName);
  if (!T)
    return T.takeError();
  Expected<std::unique_ptr<Judge>> J = Judge::create(*T);
  if (!J)
    return J.takeError();
  if (Error E = requireBpf((*J)->compiler()))
    return E;

  bool Unreadable = false, Found = false, Refused = false, Missed = false;
  for (StringRef File : Files) {
    Expected<Verdict> V = judgeFile(**J, File);
    if (!V && interrupted())
      return V.takeError();
    if (!V) {
      // One bad file does not cost the verdicts on the others.
      llvm::errs() << "bpfhunt: " << toString(V.takeError()) << "\n";
      Unreadable = true;
      continue;
    }
    Json ? printJson(File, *V) : printText(File, *V);
    llvm::outs().flush();
    Found |= !V->Findings.empty();
    Refused |= V->Findings.empty() && V->Refusal;
    Missed |= !V->find(Expect);
  }
  if (Unreadable)
    return BadUsage;
  if (!Expect.empty())
    return !Missed ? Done : Refused ? NotJudged : FoundSomething;
  return Found ? FoundSomething : Refused ? NotJudged : Done;
}

std::unique_ptr<Subcommand> createCheck() { return std::make_unique<Check>(); }

} // namespace bpfhunt
