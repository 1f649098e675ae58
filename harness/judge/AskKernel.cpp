#include "harness/judge/AskKernel.h"

#include "harness/machines/kernel/Guest.h"
#include "harness/machines/kernel/ProgramLinker.h"
#include "harness/machines/kernel/TestRun.h"
#include "harness/oracles/calls/RunOptions.h"
#include "harness/readers/btf/WellFormed.h"
#include "harness/support/Text.h"

#include "llvm/Support/xxhash.h"

namespace bpfhunt {

/// The verifier follows a million instructions at most, and a run is one path.
static constexpr uint64_t MaxVerifiedSteps = 1'000'000;
/// The emulator's time for one job. Its verifier can take long to give up.
static constexpr double JobSeconds = 30;

namespace {
/// One case on its way through the guest.
struct Question {
  KernelVerdict Verdict;
  /// Each is loaded and run with one map, which holds Data.
  std::vector<std::string> Programs;
  std::string Data;
  /// For each program of the job: its place in Verdict.Calls, and the bits of
  /// its result that count.
  std::vector<std::pair<size_t, uint64_t>> Asked;
};
} // namespace

static std::string hex(uint64_t Value) { return formatv("{0:x}", Value); }

/// A kernel reads .BTF.ext only with a program, so its rules are left out.
static std::vector<std::string> brokenRules(const BpfObject &Object) {
  Expected<btf::Btf> Info = btf::Btf::read(Object);
  if (!Info)
    return {toString(Info.takeError())};
  Info->Functions.clear();
  Info->Lines.clear();
  std::vector<std::string> Rules;
  for (const btf::Violation &V : btf::checkWellFormed(*Info, Object))
    if (!llvm::is_contained(Rules, V.Rule))
      Rules.push_back(V.Rule.str());
  return Rules;
}

static std::string obstacleTo(const Call &C, const Prototypes &Types,
                              const BpfObject &Object, const Execution &Run) {
  if (!Object.isLittleEndian())
    return "the code is big-endian";
  auto Type = Types.find(C.Function);
  if (Type == Types.end() || !Type->second.isScalar() ||
      C.Arguments.size() > RegisterArguments)
    return "it has no prototype of up to five integers and pointers";
  if (Type->second.Result.isPointer())
    return "it returns an address";
  if (Run.Steps > MaxVerifiedSteps)
    return "it runs for longer than a verifier follows";
  return misuseOf(C, Type->second);
}

static void addCalls(Artifacts &Made, Question &Q) {
  const BpfObject &Object = *Made.object();
  const Prototypes &Types = Made.ir()->Types;
  Interpreter Ours(Object);
  InterpreterOptions Options = runOptionsFor(Made);
  ProgramLinker Linker(Object, Types);
  for (const Call &C : Made.Input.Calls) {
    KernelCall &Out =
        Q.Verdict.Calls.emplace_back(printCall({C.Function, C.Arguments}));
    Execution Run = Ours.run(C, Options);
    if (Run.Stopped == Trap::None)
      Out.Interpreted = hex(Run.Result);
    Out.Skipped = obstacleTo(C, Types, Object, Run);
    if (!Out.Skipped.empty())
      continue;
    const Prototype &Type = Types.at(C.Function);
    Expected<std::string> Program = Linker.link(C, Type);
    if (!Program) {
      Out.Skipped = toString(Program.takeError());
      continue;
    }
    Q.Programs.push_back(std::move(*Program));
    Q.Asked.emplace_back(Q.Verdict.Calls.size() - 1, Type.Result.mask());
  }
  Q.Data = Linker.data();
}

static void noteStop(StringRef Why, StringRef LastWords, KernelVerdict &V) {
  if (V.Stopped.empty())
    V.Stopped = (Why + (LastWords.empty() ? "" : ": ") + LastWords).str();
}

static void readAnswer(const GuestAnswer &Answer, Question &Q) {
  KernelVerdict &V = Q.Verdict;
  noteStop(Answer.Stopped, Answer.LastWords, V);
  auto Asked = Q.Asked.begin();
  for (StringRef Line : Answer.Lines) {
    if (Line.consume_front("loader ")) {
      V.Loader = Line;
    } else if (Line.consume_front("btf ")) {
      V.Btf = Line.split(' ').first;
      V.Message = oneLine(Line.split(' ').second);
    } else if (Asked != Q.Asked.end() && Line.consume_front("call ")) {
      auto [Index, Mask] = *Asked++;
      if (uint64_t Result;
          Line.consume_front("returned ") && !Line.getAsInteger(16, Result))
        V.Calls[Index].Returned = hex(Result & Mask);
      else
        V.Calls[Index].Declined = oneLine(Line.split(' ').second);
    }
  }
  for (; Asked != Q.Asked.end(); ++Asked)
    V.Calls[Asked->first].Skipped = "the guest gave no answer";
}

/// Runs an accepted program on a packet, in the kernel and in the interpreter.
static Error compareRuns(Artifacts &Made, const LoadReport &Report,
                         const VerifiedProgram &P, KernelProgram &Out) {
  std::optional<RunState> Start =
      startOfRun(P.Type, llvm::xxh3_64bits(Made.Input.body()));
  if (!Start)
    return Error::success();
  Expected<RunState> Ours =
      Made.btf() && !Made.btf()->Relocations.empty()
          ? makeError("it has CO-RE relocations")
          : runInInterpreter(*Made.object(), P, Report.Maps, *Start);
  if (!Ours) {
    Out.Skipped = toString(Ours.takeError());
    return Error::success();
  }
  std::optional<RunState> Theirs;
  if (Error E = runInGuest(*Made.object(), P.Name, *Start, JobSeconds)
                    .moveInto(Theirs))
    return E;
  if (!Theirs) {
    Out.Skipped = "the kernel does not run it";
    return Error::success();
  }
  Out.Returned = hex(Theirs->Result);
  Out.Differs = firstDifference(P.Type, *Theirs, *Ours);
  return Error::success();
}

static Error addPrograms(Artifacts &Made, KernelVerdict &V) {
  const LoadReport &Report = Made.loaded(JobSeconds);
  noteStop(Report.Stopped, Report.LastWords, V);
  V.Refusal = llvm::join(Report.Refusal, "; ");
  for (const VerifiedProgram &P : Report.Programs) {
    V.Programs.push_back({P.Name, llvm::join(P.Complaint, "; "), P.Processed});
    if (Report.isAccepted())
      if (Error E = compareRuns(Made, Report, P, V.Programs.back()))
        return E;
  }
  return Error::success();
}

Expected<std::optional<KernelVerdict>> askKernel(Compiler &Compile,
                                                 const Case &C) {
  Artifacts Made(C, Compile);
  if (!Made.object()) {
    if (Error E = Made.takeError())
      return E;
    return std::nullopt;
  }
  const BpfObject &Object = *Made.object();
  Question Q;
  Q.Verdict.BrokenRules = brokenRules(Object);
  if (!C.Calls.empty() && Made.ir())
    addCalls(Made, Q);

  std::vector<StringRef> Parts{Object.bytes(), Q.Data};
  llvm::append_range(Parts, Q.Programs);
  Guest &Machine = Guest::ofThisThread();
  Expected<GuestAnswer> Answer = Machine.run(GuestCalls, Parts, JobSeconds);
  if (!Answer)
    return Answer.takeError();
  Q.Verdict.Release = Machine.release();
  readAnswer(*Answer, Q);
  if (Object.isLittleEndian() && hasPrograms(Object))
    if (Error E = addPrograms(Made, Q.Verdict))
      return E;
  if (Error E = Made.takeError())
    return E;
  return std::move(Q.Verdict);
}

} // namespace bpfhunt
