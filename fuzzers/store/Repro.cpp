#include "fuzzers/store/Repro.h"

#include "harness/machines/kernel/Guest.h"
#include "harness/support/Files.h"
#include "harness/support/Text.h"
#include "harness/toolchain/Invocation.h"

namespace bpfhunt {

static std::string quoted(const std::string &Word) { return joinWords(Word); }

std::string reproScript(Judge &J, const Case &C, const Finding &F) {
  const Toolchain &T = J.toolchain();
  std::string Input = ("reduced" + extensionOf(C.Lang)).str(), Script;
  llvm::raw_string_ostream Out(Script);
  Out << "#!/bin/sh\n# " << nameOf(F.Kind) << ": " << oneLine(F.Detail)
      << "\n# " << oneLine(T.Version) << "\n"
      << "# This script fails for as long as the defect is there.\n"
      << "work=$(mktemp -d) || exit 2\n"
      << "trap 'rm -rf \"$work\"' EXIT\n"
      << "cp -- \"$(dirname -- \"$0\")/" << Input
      << "\" \"$work\" && cd \"$work\" || exit 2\n"
      << "export TMPDIR=\"$work\"\n"
      << "ulimit -c 0\n"
      << "ulimit -s " << (Limits().StackBytes >> 10) << "\n";
  if (F.Kind == FindingKind::Hang)
    Out << "ulimit -t " << static_cast<unsigned>(hangSecondsFor(C)) << "\n";
  if (F.Kind == FindingKind::Memory)
    Out << "ulimit -d " << (Limits().MemoryBytes >> 10) << "\n";

  Expected<std::vector<Invocation>> Plan = planInvocations(T, C, Input);
  if (!Plan) {
    Out << "echo " << quoted(toString(Plan.takeError())) << " >&2\nexit 2\n";
    return Script;
  }
  for (Invocation &Step : *Plan) {
    if (Step.IsDriver)
      Step.Arguments.push_back("-fno-crash-diagnostics");
    Out << joinWords(Step.Arguments) << " || exit\n";
  }
  std::string Against =
      F.IsLoss && J.baseline()
          ? " --against " + quoted(J.baseline()->toolchain().Clang)
          : "";
  if (F.Kind == FindingKind::Load)
    Against += " " + quoted("--kernel=" + (selectedKernel().empty()
                                               ? defaultKernelImage()
                                               : selectedKernel()));
  if (!isCompileFailure(F.Kind))
    Out << "# The compile succeeds: what is wrong is in the object.\n"
        << "bpfhunt=" << quoted(programPath()) << "\n"
        << "[ -x \"$bpfhunt\" ] || bpfhunt=bpfhunt\n"
        << "\"$bpfhunt\" check --toolchain " << quoted(T.Clang) << Against
        << " " << Input << "\n";
  return Script;
}

} // namespace bpfhunt
