// A program whose source is said to be safe has to get past libbpf and the
// kernel's verifier.

#include "harness/oracles/load/LoadOracle.h"

#include "harness/machines/kernel/Guest.h"
#include "harness/oracles/load/Complaints.h"

#include "llvm/ADT/StringExtras.h"

namespace bpfhunt {

/// Long enough for an emulated verifier to reach its limit of a million
/// instructions.
static constexpr double PatientSeconds = 180;

double loadSecondsFor(const JudgeOptions &Options) {
  // A search or a reduction meets endless loops, and cannot wait for each.
  return Options.Only || Options.CpuSeconds < HangSeconds ? Options.CpuSeconds
                                                          : PatientSeconds;
}

/// What a compiler rightly emits, and a kernel or a libbpf may be too old for.
/// Empty if there is no such thing.
static StringRef tooNewIn(Artifacts &Made, const LoadReport &Report) {
  // Linux 6.15 has the atomics, 6.16 the trap, and 6.19 the tables.
  constexpr uint8_t ArgumentPointer = 11;
  if (Made.Options.Cpu > Report.NewestCpu)
    return "the instructions of its -mcpu";
  if (Made.object()->findSection(".jumptables"))
    return "jump tables";
  if (Made.object()->findSymbol("__bpf_trap"))
    return "__bpf_trap";
  StringRef Found;
  for (const CodeFunction &F : Made.code().Functions)
    Made.code().forEachInstruction(F, [&](const Instruction &I, size_t) {
      if (I.isGotox())
        Found = "jump tables";
      else if (I.kind() == bpf::Stx && I.mode() == bpf::Atomic &&
               (I.Imm == bpf::LoadAcquire || I.Imm == bpf::StoreRelease))
        Found = "atomic loads and stores";
      else if ((I.Dst == ArgumentPointer || I.Src == ArgumentPointer) &&
               Made.supports(Capability::StackArguments))
        Found = "arguments on the stack";
    });
  return Found;
}

std::variant<const LoadReport *, Skip> tryToLoad(Artifacts &Made,
                                                 const JudgeOptions &Options) {
  if (!hasPrograms(*Made.object()))
    return Skip{.Reason = "no function is in the section of a program",
                .Applies = false};
  if (selectedKernel().empty())
    return Skip{.Reason = "there is no --kernel", .IsAccountedFor = true};
  if (!Made.object()->isLittleEndian())
    return Skip{.Reason = "the code is big-endian, and the guest is not"};
  const LoadReport &Report = Made.loaded(loadSecondsFor(Options));
  if (!Report.Stopped.empty())
    return Skip{"the load did not end: " + Report.Stopped, Report.LastWords};
  if (Report.Programs.empty() && Report.Refusal.empty())
    return Skip{"libbpf finds no program to load",
                llvm::join(Report.Untyped, ", ")};
  if (StringRef What = Report.isAccepted() ? "" : tooNewIn(Made, Report);
      !What.empty())
    return Skip{("the kernel or libbpf may be too old for " + What).str()};
  return &Report;
}

Finding rejectionOf(const VerifiedProgram &Rejected) {
  std::string Detail = "the verifier rejects " + Rejected.Name + ": " +
                       llvm::join(Rejected.Complaint, "; ");
  for (const std::string &Step : Rejected.LastSteps)
    Detail += "\n    " + Step;
  return {.Kind = FindingKind::Load,
          .Rule = verifierRule(Rejected.Complaint.front()),
          .Detail = Detail,
          .Places = {Rejected.Name}};
}

Finding refusalOf(const LoadReport &Refused) {
  return {.Kind = FindingKind::Load,
          .Rule = "libbpf: " + libbpfRule(Refused.Refusal.front()),
          .Detail = "libbpf refuses the object: " +
                    llvm::join(Refused.Refusal, "; ")};
}

/// libbpf also refuses what the source asks for and this kernel or this libbpf
/// lacks. The compiler is the cause if another level of optimization gets by.
static bool getsPastLibbpfOtherwise(Subject &S) {
  if (S.Made.Input.Object)
    return false;
  return llvm::any_of(ArrayRef<StringRef>{"2", "1", "0"}, [&](StringRef Level) {
    if (Level == S.Made.Options.Level)
      return false;
    Case Other = S.Made.Input;
    for (Command &Stage : Other.Pipeline)
      if (Stage.Program == Tool::Clang || Stage.Program == Tool::Llc)
        replaceFlags(Stage, Setting::Level, {("-O" + Level).str()});
    Artifacts &Made = S.Made.variant(std::move(Other));
    if (!Made.object())
      return false;
    const LoadReport &Report = Made.loaded(loadSecondsFor(S.Options));
    return Report.isAccepted();
  });
}

OracleResult judgeLoad(Subject &S) {
  if (!S.Made.Input.MustLoad)
    return OracleResult::notApplicable("there is no LOAD line");
  auto Tried = tryToLoad(S.Made, S.Options);
  if (Skip *Why = std::get_if<Skip>(&Tried)) {
    // The LOAD line asks for it, whatever the object holds.
    Why->Applies = true;
    return *Why;
  }
  const LoadReport &Report = *std::get<const LoadReport *>(Tried);
  OracleResult Result;
  for (const VerifiedProgram &P : Report.Programs)
    if (!P.isAccepted())
      Result.add(rejectionOf(P));
  if (!Report.Refusal.empty() && getsPastLibbpfOtherwise(S))
    Result.add(refusalOf(Report));
  else if (!Report.Refusal.empty())
    Result.skip({"libbpf refuses it, and no level of optimization loads",
                 Report.Refusal.front()});
  if (!Report.Untyped.empty())
    Result.skip({"libbpf does not know the section of a program",
                 llvm::join(Report.Untyped, ", ")});
  return Result;
}

} // namespace bpfhunt
