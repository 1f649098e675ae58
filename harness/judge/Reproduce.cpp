#include "harness/judge/Reproduce.h"

#include "harness/readers/input/Load.h"

namespace bpfhunt {

/// What reporters build with most often, and then each processor.
static constexpr StringRef ClangFlags[] = {"-O0 -g",
                                           "-O1 -g",
                                           "-Os -g",
                                           "-O3 -g",
                                           "-O2 -g -mcpu=v4",
                                           "-O2 -g -mcpu=v3",
                                           "-O2 -g -mcpu=v2",
                                           "-O2 -g -mcpu=v1",
                                           "-O0 -g -mcpu=v4",
                                           "-O0 -g -mcpu=v1",
                                           "-O2 -gline-tables-only",
                                           "--target=bpfeb -O2 -g"};

/// For IR, which the optimizer may cure before the code generator sees it.
static constexpr StringRef LlcFlags[] = {"", "-O0", "-mcpu=v4", "-mcpu=v3",
                                         "-mcpu=v1"};

bool matches(const Finding &F, StringRef Wanted) {
  if (std::optional<FindingKind> Kind = parseKind(Wanted))
    return F.Kind == *Kind;
  return StringRef(F.signature()).contains(Wanted);
}

static Expected<std::vector<Case>> withOtherFlags(const Case &C) {
  std::vector<std::string> Lines;
  if (C.Lang == Language::IR)
    for (StringRef Flags : LlcFlags)
      Lines.push_back(("llc -mtriple=bpfel -filetype=obj " + Flags).str());
  if (!isMachineLevel(C.Lang))
    for (StringRef Flags : ClangFlags)
      Lines.push_back(
          ("clang " + Flags + (C.options().IsCxx ? " -x c++" : "")).str());
  std::vector<Case> Cases(Lines.size(), C);
  for (auto [Line, Other] : llvm::zip(Lines, Cases))
    if (Error E = parsePipeline(Line).moveInto(Other.Pipeline))
      return E;
  return Cases;
}

static Expected<Reproduction> reproduceFile(Judge &J, const InputFile &Input,
                                            const ReproduceOptions &Options) {
  Expected<Loaded> File = loadCases(Input, Options.Flags, &J.toolchain());
  if (!File)
    return File.takeError();
  if (File->Cases.front().Object)
    return makeError(Input.Path +
                     ": an object can only be checked; give its source");
  for (StringRef Why : File->Unfollowed)
    llvm::errs() << "bpfhunt: warning: " << Input.Path
                 << ": not followed: " << Why << "\n";
  size_t Own = File->Cases.size();
  if (File->HasDefaultFlags && Options.TryOtherFlags) {
    Expected<std::vector<Case>> Others = withOtherFlags(File->Cases.front());
    if (!Others)
      return Others.takeError();
    llvm::append_range(File->Cases, *Others);
  }

  std::optional<Reproduction> Passing;
  for (auto [Index, C] : llvm::enumerate(File->Cases)) {
    Case Asking = C;
    Asking.askFor(Options.Oracles);
    Expected<Verdict> V = J.judge(Asking);
    if (!V)
      return V.takeError();
    bool Guessed = Index >= Own;
    // At -O0 the BTF of nearly any function has a defect.
    std::erase_if(V->Findings, [&](const Finding &F) {
      return !matches(F, Options.Wanted) ||
             (Guessed && F.Kind == FindingKind::Btf && Options.Wanted.empty());
    });
    for (Finding &F : V->Findings)
      if (F.signature() == File->Signature)
        std::swap(F, V->Findings.front());
    if (!V->Findings.empty()) {
      C.askFor(V->Findings.front().OptionalOracle);
      std::string Line = printPipeline(C.Pipeline);
      Case Shown = C.replaying(V->Findings.front().Input);
      return Reproduction{
          std::move(Shown), std::move(*V),
          Guessed   ? "nothing shows with the default flags; using " + Line
          : Own > 1 ? "using " + Line
                    : ""};
    }
    if (!Passing || (Passing->Result.Refusal && !V->Refusal && !Guessed))
      Passing = {C, std::move(*V)};
  }
  return std::move(*Passing);
}

Expected<Reproduction> reproduce(Judge &J, StringRef Path,
                                 const ReproduceOptions &Options) {
  Expected<std::vector<InputFile>> Inputs = listInputs(Path);
  if (!Inputs)
    return Inputs.takeError();
  if (Inputs->size() > 1)
    for (const InputFile &Input : *Inputs) {
      Expected<Reproduction> R =
          reproduceFile(J, Input,
                        {Options.Flags, Options.Wanted, /*TryOtherFlags=*/false,
                         Options.Oracles});
      if (R && !R->Result.Findings.empty()) {
        R->Remark =
            "using " + Input.Path + ", the first file with such a finding";
        return R;
      }
      // A broken environment shows again below.
      consumeError(R.takeError());
    }
  return reproduceFile(J, Inputs->front(), Options);
}

} // namespace bpfhunt
