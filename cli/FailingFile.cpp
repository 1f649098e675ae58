#include "cli/FailingFile.h"
#include "harness/readers/input/Load.h"
#include "harness/support/Files.h"
#include "harness/toolchain/Probes.h"
#include "llvm/Support/Path.h"

namespace bpfhunt {

Expected<std::unique_ptr<Judge>> createBpfJudge(StringRef ToolchainName) {
  Expected<Toolchain> T = findToolchain(ToolchainName);
  if (!T)
    return T.takeError();
  Expected<std::unique_ptr<Judge>> J = Judge::create(*T);
  if (J)
    if (Error E = requireBpf((*J)->compiler()))
      return E;
  return J;
}

void FailingFile::declare(Options &O) {
  O.toolchain(ToolchainName);
  O.text("--expect", "TEXT", Wanted,
         "Of several findings, take the one of this kind, or with this text in "
         "its signature");
  O.operand("FILE", Path,
            "C, C++, IR, bitcode, machine IR, a crash script or a finding's "
            "folder");
  Flags = &O.compilerFlags();
}

Expected<Reproduction> FailingFile::reproduceOn(Judge &J) const {
  Expected<Reproduction> R = reproduce(J, Path, {*Flags, Wanted});
  if (!R)
    return R;
  for (const std::string &Remark :
       {remarkOnRelease(R->Input, *Flags, J.toolchain().Release), R->Remark})
    if (!Remark.empty())
      llvm::errs() << Path << ": " << Remark << "\n";
  return R;
}

int FailingFile::explainPassing(const Judge &J, const Verdict &V) const {
  llvm::errs() << "bpfhunt: " << Path << ": ";
  if (V.Refusal) {
    llvm::errs() << nameOf(*V.Refusal) << ": " << V.Reason << "\n";
    return NotJudged;
  }
  llvm::errs() << "no finding"
               << (Wanted.empty() ? "" : " that matches --expect") << " on "
               << J.toolchain().Version
               << "; 'bpfhunt bisect' tries every installed release\n";
  return BadUsage;
}

std::string FailingFile::stem() const {
  // A finding's folder may be given as ".".
  llvm::SmallString<128> Whole(absolutePath(Path));
  llvm::sys::path::remove_dots(Whole, /*remove_dot_dot=*/true);
  return llvm::sys::path::stem(Whole).str();
}

} // namespace bpfhunt
