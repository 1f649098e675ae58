#include "harness/judge/AskKernel.h"

#include "harness/machines/kernel/ProgramLinker.h"
#include "harness/oracles/calls/RunOptions.h"
#include "harness/readers/btf/WellFormed.h"

namespace bpfhunt {

/// The verifier follows a million instructions at most, and a run is one path.
static constexpr uint64_t MaxVerifiedSteps = 1'000'000;

namespace {
/// One case on its way through the guest.
struct Question {
  KernelVerdict Verdict;
  GuestJob Job;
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
    Q.Job.Programs.push_back(std::move(*Program));
    Q.Asked.emplace_back(Q.Verdict.Calls.size() - 1, Type.Result.mask());
  }
  Q.Job.Data = Linker.data();
}

static Expected<std::optional<Question>> prepare(Compiler &Compile,
                                                 const Case &C) {
  Artifacts Made(C, Compile);
  std::optional<Question> Q;
  if (Made.object()) {
    Q.emplace().Job.Object = Made.object()->bytes();
    Q->Verdict.BrokenRules = brokenRules(*Made.object());
    if (!C.Calls.empty() && Made.ir())
      addCalls(Made, *Q);
  }
  if (Error E = Made.takeError())
    return E;
  return Q;
}

static KernelVerdict conclude(Question &Q, const GuestAnswer &A) {
  KernelVerdict &V = Q.Verdict;
  V.Release = A.Release;
  V.Loader = A.Loader;
  V.Message = A.BtfComplaint;
  V.Stopped = A.Stopped;
  if (A.AcceptsBtf)
    V.Btf = *A.AcceptsBtf ? "accepted" : "rejected";
  for (auto [Index, Asked] : llvm::enumerate(Q.Asked)) {
    KernelCall &C = V.Calls[Asked.first];
    if (Index >= A.Runs.size())
      C.Skipped = "the guest gave no answer";
    else if (const GuestAnswer::Run &Run = A.Runs[Index]; Run.Result)
      C.Returned = hex(*Run.Result & Asked.second);
    else
      C.Declined = Run.Complaint;
  }
  return std::move(V);
}

Expected<std::vector<std::optional<KernelVerdict>>>
askKernel(const Guest &Machine, Compiler &Compile, ArrayRef<Case> Cases) {
  std::vector<std::optional<Question>> Questions(Cases.size());
  std::vector<GuestJob> Jobs;
  for (auto [C, Q] : llvm::zip(Cases, Questions)) {
    if (Error E = prepare(Compile, C).moveInto(Q))
      return E;
    if (Q)
      Jobs.push_back(std::move(Q->Job));
  }
  Expected<std::vector<GuestAnswer>> Answers = Machine.run(Jobs);
  if (!Answers)
    return Answers.takeError();
  std::vector<std::optional<KernelVerdict>> Verdicts;
  auto Answer = Answers->begin();
  for (std::optional<Question> &Q : Questions)
    Verdicts.push_back(Q ? std::optional(conclude(*Q, *Answer++))
                         : std::nullopt);
  return Verdicts;
}

} // namespace bpfhunt
