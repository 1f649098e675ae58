// Calls and returns. As in the kernel, the machine itself saves r6 to r9 and
// gives each function a frame.

#include "harness/interpreter/Machine.h"

namespace bpfhunt {

using namespace bpf;

static constexpr size_t MaxCallDepth = 4096;
static constexpr unsigned FirstSavedRegister = 6;

const Prototype *Machine::prototypeOf(StringRef Name) const {
  if (!Options.Types)
    return nullptr;
  auto Found = Options.Types->find(std::string_view(Name));
  return Found == Options.Types->end() ? nullptr : &Found->second;
}

void Machine::resume(const CodeFunction &F, size_t At) {
  Function = &F;
  Operations = Program.Operations[F.SectionIndex].data();
  Pc = At;
}

void Machine::enter(const CodeFunction &F) {
  resume(F, F.Begin);
  R[0] = Fill.InRegisters;
  std::fill(&R[FirstSavedRegister], &R[FramePointer], Fill.InRegisters);
  R[FramePointer] = Mem.pushFrame();
}

void Machine::clobberArguments() {
  std::fill_n(&R[1], MaxArguments, Fill.InRegisters);
}

bool Machine::leave() {
  if (Callers.empty())
    return false;
  const Caller &Back = Callers.back();
  Mem.popFrame();
  resume(*Back.Function, Back.Pc);
  std::copy(Back.Saved.begin() + FirstSavedRegister, Back.Saved.end(),
            &R[FirstSavedRegister]);
  clobberArguments();
  Callers.pop_back();
  return true;
}

bool Machine::call(uint64_t Address) {
  if (auto Entry = Program.Entries.find(Address);
      Entry != Program.Entries.end()) {
    if (Callers.size() == MaxCallDepth)
      return trap(Trap::Unsupported, "nests calls too deeply");
    Callers.push_back({Function, Pc, R});
    enter(Program.Functions[Entry->second]);
    return true;
  }
  const Segment *Target = Program.segmentAt(Address);
  if (Target && Target->Is == Segment::Role::Extern && Address == Target->Base)
    return callStandIn(Target->Name);
  // Without optimization, a helper is called through a register.
  if (!Target && (prototypeOf(helperName(Address)) ||
                  (Address != 0 && Address <= MaxHelperNumber)))
    return callStandIn(helperName(Address));
  return trap(Trap::BadCall, "calls no function, but " + Mem.describe(Address));
}

/// memcpy, memmove and memset: the compiler may expand or call them at will, so
/// they must do their job.
bool Machine::copyOrFill(bool IsFill) {
  uint64_t To = R[1], From = R[2], Count = R[3];
  if (Count > Options.MaxSteps - Outcome.Steps)
    return trap(Trap::OutOfSteps, "moves " + Twine(Count) + " bytes");
  Outcome.Steps += Count;
  for (uint64_t Done = 0; Done < Count; ++Done) {
    uint64_t Offset = To < From ? Done : Count - 1 - Done;
    char Value = From;
    if (!IsFill) {
      const char *Source = Mem.access(From + Offset, 1, /*Write=*/false);
      if (!Source)
        return trapAccess(From + Offset);
      Value = *Source;
    }
    char *Destination = Mem.access(To + Offset, 1, /*Write=*/true);
    if (!Destination)
      return trapAccess(To + Offset);
    *Destination = Value;
  }
  R[0] = To;
  clobberArguments();
  return true;
}

bool Machine::callStandIn(StringRef Name) {
  if (Name == "__bpf_trap")
    return trap(Trap::ReachedTrap, "calls __bpf_trap");
  if (Name == "memcpy" || Name == "memmove" || Name == "memset")
    return copyOrFill(/*IsFill=*/Name == "memset");
  const Prototype *Type = prototypeOf(Name);
  if (!Type || !Type->fitsRegisters())
    return trap(Trap::Unsupported,
                "calls " + Name +
                    ", which has no prototype of integers and pointers");
  StandIn Value(Name);
  for (auto [Index, Parameter] : llvm::enumerate(Type->Parameters))
    Value.observe(Parameter.observed(R[1 + Index]));
  Trace.observe(Value.result());
  R[0] = Type->Result.inRegister(Type->Result.isPointer() ? 0 : Value.result(),
                                 Fill.InRegisters);
  clobberArguments();
  return true;
}

} // namespace bpfhunt
