#include "triage/bisect/DefaultCpu.h"

#include "harness/case/FlagGroups.h"
#include "harness/support/Text.h"
#include "triage/blame/Experiment.h"

namespace bpfhunt {

Expected<std::optional<Case>> withDefaultCpu(Judge &J, const Case &C,
                                             const Finding &F) {
  if (C.options().Cpu || C.Object || isMachineLevel(C.Lang) ||
      F.Kind == FindingKind::Hang || F.Kind == FindingKind::Memory ||
      C.Pipeline.back().Program == Tool::Opt || isCc1(C.Pipeline.back()))
    return std::nullopt;
  Experiment Try(J, F);
  Case Macro{Language::C,
             "__BPF_CPU_VERSION__\n",
             {{Tool::Clang, {"--target=bpfel", "-E", "-P"}}}};
  unsigned Version = 0;
  if (!llvm::to_integer(StringRef(Try.compile(Macro).Product).trim(),
                        Version) ||
      Version < 2)
    return Try.conclude(std::optional<Case>());
  Case Pinned = C;
  replaceFlags(Pinned.Pipeline.back(), Setting::Cpu,
               {"-mcpu=v" + std::to_string(Version)});
  return Try.conclude(Try.shows(Pinned) ? std::optional(Pinned) : std::nullopt);
}

} // namespace bpfhunt
