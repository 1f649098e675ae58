#include "cli/FailingFile.h"

#include "harness/judge/SelfTest.h"
#include "harness/machines/kernel/Guest.h"
#include "harness/readers/input/Load.h"
#include "harness/support/Files.h"
#include "harness/toolchain/Build.h"
#include "harness/toolchain/Probes.h"
#include "triage/baseline/BaselineJudge.h"
#include "llvm/Support/Path.h"

namespace bpfhunt {

Expected<std::unique_ptr<Judge>> createBpfJudge(StringRef ToolchainName,
                                                StringRef BaselineName,
                                                bool Identifies) {
  Expected<Toolchain> T = findToolchain(ToolchainName);
  if (!T)
    return T.takeError();
  std::optional<Toolchain> Baseline;
  if (!BaselineName.empty())
    if (Error E = findToolchain(BaselineName).moveInto(Baseline))
      return E;
  for (Toolchain *One : {&*T, Baseline ? &*Baseline : nullptr})
    if (Error E = One && Identifies ? identifyBuild(*One) : Error::success())
      return E;
  std::unique_ptr<Judge> J;
  if (Error E = createJudge(*T, Baseline).moveInto(J))
    return E;
  if (Error E = requireBpf((Baseline ? J->baseline() : J.get())->compiler()))
    return E;
  if (Error E = Baseline ? requireBpfTarget(*J) : Error::success())
    return E;
  return J;
}

void FailingFile::declare(Options &O) {
  O.toolchain(ToolchainName);
  O.kernel();
  O.text("--expect", "TEXT", Wanted,
         "Of several findings, take the one of this kind, or with this text in "
         "its signature");
  O.oracles(Oracles);
  O.operand(
      "FILE", Path,
      "C, C++, IR, bitcode, machine IR, assembly, a crash script or a "
      "finding's folder; of "
      "another folder or a compile_commands.json, the first file that fails");
  Flags = &O.compilerFlags();
}

Expected<Reproduction> FailingFile::reproduceOn(Judge &J) const {
  Expected<Reproduction> R =
      reproduce(J, Path, {*Flags, Wanted, /*TryOtherFlags=*/true, Oracles});
  if (!R)
    return R;
  for (const std::string &Remark :
       {remarkOnRelease(R->Input, *Flags, J.toolchain().Release), R->Remark})
    if (!Remark.empty())
      llvm::errs() << Path << ": " << Remark << "\n";
  return R;
}

StringRef hintAtLoading(const Verdict &V) {
  auto Load = llvm::find_if(
      V.Oracles, [](const OracleReport &R) { return R.Name == "load"; });
  if (Load == V.Oracles.end() || V.Against)
    return "";
  if (selectedKernel().empty())
    return Load->applies() ? "Its LOAD line is judged only with --kernel.\n"
                           : "";
  return Load->applies()
             ? ""
             : "A rejection by the verifier counts only with the line "
               "'LOAD: accepted', or with --against.\n";
}

int FailingFile::explainPassing(Judge &J, const Verdict &V) const {
  llvm::errs() << "bpfhunt: " << Path << ": ";
  if (V.Refusal) {
    llvm::errs() << nameOf(*V.Refusal) << ": " << V.Reason << "\n";
    return NotJudged;
  }
  llvm::errs() << "no finding"
               << (Wanted.empty() ? "" : " that matches --expect") << " on "
               << J.toolchain().Version
               << (J.baseline()
                       ? " that the baseline gets right\n"
                       : "; 'bpfhunt bisect' tries every installed release\n")
               << hintAtLoading(V);
  return BadUsage;
}

std::string FailingFile::stem() const {
  // A finding's folder may be given as ".".
  llvm::SmallString<128> Whole(absolutePath(Path));
  llvm::sys::path::remove_dots(Whole, /*remove_dot_dot=*/true);
  StringRef Name = Whole;
  Name.consume_back(".gz");
  return llvm::sys::path::stem(Name).str();
}

} // namespace bpfhunt
