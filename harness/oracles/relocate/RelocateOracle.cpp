// Compile once, run elsewhere: the object, relocated for the target's types,
// must do what the same source does when it is compiled with those types.

#include "harness/machines/loader/Relocate.h"
#include "harness/oracles/btf/TypeAudit.h"
#include "harness/oracles/calls/RunOptions.h"
#include "harness/readers/btf/WellFormed.h"

#include "llvm/ADT/StringExtras.h"

namespace bpfhunt {

/// The calls of an object are compared up to these instructions, which trap.
/// No instruction has opcode 0.
static constexpr Instruction Poison;

/// How \p Moved differs from \p Native; empty if it does not.
static std::string differenceOf(const Execution &Moved,
                                const Execution &Native) {
  if (Moved.Result != Native.Result)
    return formatv("returns {0:x} when compiled for the target, {1:x} when "
                   "relocated for it",
                   Native.Result, Moved.Result);
  for (auto [Got, Wanted] : llvm::zip(Moved.Buffers, Native.Buffers))
    if (Got != Wanted)
      return formatv("leaves another byte at offset {0} of an argument when "
                     "relocated for the target than when compiled for it",
                     llvm::mismatch(Got, Wanted).first - Got.begin());
  if (Moved.Observed != Native.Observed)
    return "makes other calls when relocated for the target than when compiled "
           "for it";
  return {};
}

/// Names an access that moves between the layouts and has no relocation.
static std::string causeOf(const ir::Program &Local, const ir::Program &Target,
                           const CoreSummary &Summary) {
  auto IsRelocated = [&](size_t I) {
    return I < Summary.Relocated.size() && Summary.Relocated[I];
  };
  for (size_t I = std::min(Local.Steps.size(), Target.Steps.size()); I--;)
    if (!IsRelocated(I) && Local.Steps[I].Bytes != Target.Steps[I].Bytes)
      return "an access through " + shapeOfChain(Local, I).str() +
             " has no relocation";
  return {};
}

/// The relocation of the last member that is reached without one.
static WantedRelocation lostRelocation(const ir::Program &Local,
                                       const CoreSummary &Summary) {
  WantedRelocation Right;
  for (auto [I, Step] : llvm::enumerate(Local.Steps))
    if (Step.IsMember &&
        (I >= Summary.Relocated.size() || !Summary.Relocated[I]))
      Right.Member = Local.Info[Step.Into].Parts[Step.Index].Name;
  return Right;
}

static Skip incomparable(const Twine &Why) {
  return {.Reason = Why.str(), .IsAccountedFor = true};
}

namespace {
/// An object as a loader leaves it.
struct Loaded {
  std::unique_ptr<BpfObject> Object;
  /// Why libbpf would refuse it, and why a call that traps is not compared.
  std::optional<Skip> Refusal, Gap;
};
} // namespace

/// A relocation in \p Faulty has been reported already, and is not run.
static Loaded load(Artifacts &Made, const btf::Btf &Target,
                   const llvm::DenseSet<const btf::CoreRecord *> &Faulty = {}) {
  const BpfObject &Object = *Made.object();
  std::string Bytes = Object.bytes().str();
  Loaded Result;
  for (const btf::CoreRecord &R : Made.btf()->Relocations) {
    if (!btf::isInstruction(R.At, Object))
      continue;
    StringRef Code = Object.sections()[R.At.Section].Data.substr(R.At.Offset);
    std::vector<Instruction> Slots = decodeInstructions(
        Code.take_front(2 * SlotBytes), Object.isLittleEndian());
    Slots.resize(Slots[0].isWide() ? Slots.size() : 1);
    Relocated Done =
        Faulty.contains(&R)
            ? Relocated{Relocated::Ending::Incomparable, "is faulty"}
            : relocate(R, *Made.btf(), Target, Object.isLittleEndian(), Slots);
    if (Done.End == Relocated::Ending::Refused && !Result.Refusal) {
      Result.Refusal =
          incomparable("libbpf refuses a relocation that " + Done.Reason);
      Result.Refusal->Refusal = Outcome::Unsupported;
    } else if (Done.End != Relocated::Ending::Patched && !Result.Gap) {
      Result.Gap =
          incomparable("a call meets a relocation that " +
                       (Done.Reason.empty() ? "libbpf poisons" : Done.Reason));
    }
    if (Done.End != Relocated::Ending::Patched)
      Slots[0] = Poison;
    for (auto [Index, I] : llvm::enumerate(Slots))
      encodeInstruction(
          I, &Bytes[Code.data() - Object.bytes().data() + Index * SlotBytes],
          Object.isLittleEndian());
  }
  Result.Object = llvm::cantFail(BpfObject::parse(std::move(Bytes)));
  return Result;
}

/// The first call that differs. A call that traps is noted in \p Result.
static std::string compareCalls(const Case &C, const Loaded &Moved,
                                const Loaded &Native,
                                const InterpreterOptions &Options,
                                OracleResult &Result) {
  Interpreter RunMoved(*Moved.Object), RunNative(*Native.Object);
  for (const Call &Each : C.Calls) {
    Execution Got = RunMoved.run(Each, Options);
    Execution Wanted = RunNative.run(Each, Options);
    if (Got.Stopped != Trap::None || Wanted.Stopped != Trap::None)
      Result.skip(Moved.Gap.value_or(
          Native.Gap.value_or(Skip{"a call traps when it is relocated"})));
    else if (std::string How = differenceOf(Got, Wanted); !How.empty())
      return Each.Function + " " + How;
  }
  return {};
}

OracleResult judgeRelocated(Subject &S) {
  const Case &Input = S.Made.Input;
  if (Input.Relocate.empty())
    return OracleResult::notApplicable("the case has no RELOCATE line");
  if (Input.Calls.empty() || Input.Lang != Language::C)
    return Skip{"RELOCATE needs C with CALL lines"};
  if (!S.Made.btf())
    return Skip{"the BTF cannot be read"};
  TypeAudit &Audit = auditTypes(S);
  Artifacts &Local = Audit.Rules.Made;
  Case ForTarget = Local.Input;
  llvm::append_range(ForTarget.Pipeline.front().Flags, Input.Relocate);
  Artifacts &Target = Local.variant(std::move(ForTarget));
  // The backend may rightly decline a query about the target's types.
  if (!Target.btf() && Target.frontEnd().succeeded())
    return incomparable("the backend does not compile it for the target");
  if (!Target.btf() ||
      Target.object()->isLittleEndian() != Local.object()->isLittleEndian())
    return Skip{"it does not compile with the flags of its RELOCATE line", "",
                Outcome::Invalid};

  // Both are relocated, so that flavors and bitfields are treated alike.
  llvm::DenseSet<const btf::CoreRecord *> Faulty;
  for (const btf::CoreRecord &R : Local.btf()->Relocations)
    Faulty.insert(&R);
  for (const CoreSite &Site : Audit.Relocations.Sites)
    if (!Site.Faulty)
      Faulty.erase(&Site.Record);
  Loaded Moved = load(Local, *Target.btf(), Faulty);
  Loaded Native = load(Target, *Target.btf());

  // Prototypes cost a compile, and runs that agree without them need none.
  OracleResult Result;
  std::string Difference =
      compareCalls(Input, Moved, Native, {.MaxSteps = UsualSteps}, Result);
  if (!Difference.empty() || Result.Skipped)
    Difference =
        compareCalls(Input, Moved, Native, runOptionsFor(Local), Result = {});
  if (Moved.Refusal)
    Result.skip(*Moved.Refusal);
  if (Difference.empty())
    return Result;
  if (!Local.ir() || !Target.ir())
    return Skip{Local.ir() ? Target.ir().reason() : Local.ir().reason()};
  // A program may differ by right: it uses sizeof, say, or a plain access.
  if (Local.ir()->CodeHash != Target.ir()->CodeHash) {
    Result.skip(incomparable("the program's own code differs on the target"));
    return Result;
  }
  std::string Cause = Audit.Rules.causeInCodeRecords().str();
  Finding F{FindingKind::Core,
            "a relocated program differs from one compiled for the target",
            Difference,
            Cause.empty()
                ? causeOf(*Local.ir(), *Target.ir(), Audit.Relocations)
                : Cause};
  want(F, lostRelocation(*Local.ir(), Audit.Relocations));
  return F;
}

} // namespace bpfhunt
