// Calls and returns. As in the kernel, the machine itself saves r6 to r9 and
// gives each function a frame.

#include "harness/machines/interpreter/Machine.h"

#include "llvm/ADT/StringSwitch.h"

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
  if (!llvm::is_contained(Outcome.Entered, F.Name))
    Outcome.Entered.push_back(F.Name);
  Incoming = std::exchange(Outgoing, {});
  R[0] = Fill.InRegisters;
  std::fill(&R[FirstSavedRegister], &R[FramePointer], Fill.InRegisters);
  R[FramePointer] = Mem.pushFrame();
}

void Machine::clobberArguments() {
  std::fill_n(&R[1], RegisterArguments, Fill.InRegisters);
  Outgoing.clear();
}

uint64_t &Machine::argument(size_t Index) {
  if (Index < RegisterArguments)
    return R[1 + Index];
  Index -= RegisterArguments;
  Outgoing.resize(std::max(Outgoing.size(), Index + 1), Fill.OnStack);
  return Outgoing[Index];
}

bool Machine::moveStackArgument(const Operation &Op) {
  size_t Index = std::abs(Op.Offset) / sizeof(uint64_t) - 1;
  if (Op.kind() == Ldx)
    R[Op.Dst] = Index < Incoming.size() ? Incoming[Index] : Fill.OnStack;
  else
    argument(RegisterArguments + Index) = Op.kind() == St ? Op.Imm : R[Op.Src];
  return true;
}

bool Machine::leave() {
  // The optimizer may have made this function, which then has no prototype.
  const Prototype *Type =
      Options.TwoWordResults ? prototypeOf(Function->Name) : nullptr;
  bool ReturnsR2 = Options.TwoWordResults &&
                   (!Type || Type->Result.Kind == ValueType::Form::Other);
  uint64_t SecondWord = ReturnsR2 ? R[2] : Fill.InRegisters;
  Caller &Back = Callers.back();
  Mem.popFrame();
  if (Back.Function)
    resume(*Back.Function, Back.Pc);
  std::copy(Back.Saved.begin() + FirstSavedRegister, Back.Saved.end(),
            &R[FirstSavedRegister]);
  clobberArguments();
  R[2] = SecondWord;
  Incoming = std::move(Back.Incoming);
  Callers.pop_back();
  return true;
}

bool Machine::call(uint64_t Address) {
  if (Around && Around->answers(Address))
    return Around->call(Address);
  if (auto Entry = Program.Entries.find(Address);
      Entry != Program.Entries.end()) {
    if (Callers.size() > MaxCallDepth)
      return trap(Trap::DeepCalls, "nests calls too deeply");
    Callers.push_back({Function, Pc, R, std::move(Incoming)});
    enter(Program.Functions[Entry->second]);
    return true;
  }
  const Segment *Target = Program.segmentAt(Address);
  if (Target && Target->Kind == Segment::Role::Extern &&
      Address == Target->Base)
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
    uint64_t Value = From;
    if ((!IsFill && !load(From + Offset, 1, Value)) ||
        !store(To + Offset, 1, Value))
      return false;
  }
  R[0] = To;
  clobberArguments();
  return true;
}

/// The routines of compiler-rt for 128 bits, if \p Name is one. The words of a
/// value are in the order that they have in memory.
bool Machine::computeWide(StringRef Name) {
  using Wide = unsigned __int128;
  bool LowFirst = Program.LittleEndian;
  Wide A = Wide(R[1 + LowFirst]) << 64 | R[2 - LowFirst];
  Wide B = Wide(R[3 + LowFirst]) << 64 | R[4 - LowFirst];
  Wide Quotient = B ? A / B : 0;
  Wide Signed = B == Wide(-1) ? -A : B ? __int128(A) / __int128(B) : 0;
  unsigned Shift = R[3] % 128;
  auto Value = llvm::StringSwitch<std::optional<Wide>>(Name)
                   .Case("__multi3", A * B)
                   .Case("__udivti3", Quotient)
                   .Case("__umodti3", A - Quotient * B)
                   .Case("__divti3", Signed)
                   .Case("__modti3", A - Signed * B)
                   .Case("__ashlti3", A << Shift)
                   .Case("__lshrti3", A >> Shift)
                   .Case("__ashrti3", Wide(__int128(A) >> Shift))
                   .Default(std::nullopt);
  if (!Value)
    return false;
  clobberArguments();
  R[LowFirst ? 0 : 2] = *Value;
  R[LowFirst ? 2 : 0] = *Value >> 64;
  return true;
}

bool Machine::callStandIn(StringRef Name) {
  if (Name == "__bpf_trap")
    return trap(Trap::ReachedTrap, "calls __bpf_trap");
  if (Name == "memcpy" || Name == "memmove" || Name == "memset")
    return copyOrFill(/*IsFill=*/Name == "memset");
  if (Options.TwoWordResults && computeWide(Name))
    return true;
  const Prototype *Type = prototypeOf(Name);
  if (!Type) {
    Outcome.Symbol = Name;
    return trap(Trap::UnknownCallee, "calls " + Name);
  }
  if (!Type->isScalar())
    return trap(Trap::Unsupported,
                "calls " + Name +
                    ", which has no prototype of integers and pointers");
  StandIn Value(Name);
  for (auto [Index, Parameter] : llvm::enumerate(Type->Parameters))
    Value.observe(Parameter.observed(argument(Index)));
  Trace.observe(Value.result());
  R[0] = Type->Result.inRegister(Type->Result.isPointer() ? 0 : Value.result(),
                                 Fill.InRegisters);
  clobberArguments();
  return true;
}

} // namespace bpfhunt
