// The instructions that stay within a function.

#include "harness/machines/interpreter/Machine.h"

#include "harness/machines/interpreter/Arithmetic.h"

namespace bpfhunt {

using namespace bpf;

bool Machine::trap(Trap Why, const Twine &What) {
  Outcome.Stopped = Why;
  Outcome.Function = Function->Name;
  if (Pc == Function->Begin) {
    Outcome.Detail = (Function->Name + " " + What).str();
    return false;
  }
  size_t Slot = Pc - (Operations[Pc - 1].StartsInstruction || Pc < 2 ? 1 : 2);
  Outcome.Last = {Function->SectionIndex, Slot};
  Outcome.Detail = ("`" + Operations[Slot].print() + "` at " +
                    Function->place(Slot) + " " + What)
                       .str();
  return false;
}

bool Machine::trapAccess(uint64_t Address) {
  StringRef Note = Mem.fault() == Trap::UncastArena ? " with no cast"
                   : Mem.fault() == Trap::ReadOnly  ? ", which is constant"
                                                    : "";
  if (Mem.fault() == Trap::ExternVariable)
    Outcome.Symbol = Program.segmentAt(Address)->Name;
  return trap(Mem.fault(), "accesses " + Mem.describe(Address) + Note);
}

bool Machine::load(uint64_t Address, unsigned Bytes, uint64_t &Value,
                   Atomicity How) {
  if (Around)
    Around->note(Address, Bytes, /*Writes=*/false, How);
  if (Around && Around->owns(Address)) {
    Value = Around->load(Address, Bytes);
    return true;
  }
  const char *Data = Mem.access(Address, Bytes, /*Write=*/false);
  if (!Data)
    return trapAccess(Address);
  Value = Mem.read(Data, Bytes);
  return true;
}

bool Machine::store(uint64_t Address, unsigned Bytes, uint64_t Value,
                    Atomicity How) {
  if (Around)
    Around->note(Address, Bytes, /*Writes=*/true, How);
  if (Around && Around->owns(Address)) {
    Around->store(Address, Bytes, Value);
    return true;
  }
  char *Data = Mem.access(Address, Bytes, /*Write=*/true);
  if (!Data)
    return trapAccess(Address);
  Mem.write(Data, Bytes, Value);
  return true;
}

/// As in the kernel, the context is in r6, and the load acts as a call.
bool Machine::loadPacket(const Operation &Op) {
  constexpr unsigned ContextRegister = 6;
  if (Op.Src > FramePointer)
    return trap(Trap::BadInstruction, "is no valid instruction");
  uint64_t Offset = Op.Imm + (Op.mode() == Indirect ? R[Op.Src] : 0);
  R[0] = Around->loadPacket(R[ContextRegister], Offset, Op.accessBytes());
  clobberArguments();
  return true;
}

bool Machine::refuse(const Operation &Op) {
  if (Op.Needs == NeedsStackArguments)
    return Options.StackArguments ? moveStackArgument(Op)
                                  : trap(Trap::StackArgument, "names r11");
  if (Around && Op.kind() == Ld && Op.accessBytes() < 8 &&
      (Op.mode() == Absolute || Op.mode() == Indirect))
    return loadPacket(Op);
  if (Op.Needs == NeedsLoader)
    return trap(Trap::LoaderInstruction,
                "has a meaning only to a loader or kernel");
  if (Op.Needs == NeedsValidEncoding)
    return trap(Trap::BadInstruction, "is no valid instruction");
  return trap(Trap::WrongCpu, "needs -mcpu=v" + Twine(unsigned(Op.Needs)));
}

bool Machine::castArena(const Operation &Op) {
  uint64_t From = R[Op.Src];
  // The kernel keeps only the low half, so only the arena's addresses survive.
  // Where pointers are inputs, a cast may be done early and never used.
  if (!Around && (From >> 32) - FirstSegment < FirstSegment)
    return trap(Trap::ForeignCast, "casts a pointer from outside the arena");
  uint64_t Space = Op.Imm == 1 ? KernelArena : UserArena;
  R[Op.Dst] = uint32_t(From) ? Space << 32 | uint32_t(From) : 0;
  return true;
}

[[gnu::always_inline]] inline bool Machine::arithmetic(const Operation &Op) {
  uint64_t &Dst = R[Op.Dst];
  uint64_t Second = Op.usesSrc() ? R[Op.Src] : Op.Imm;
  if (Op.operation() == End)
    Dst = convertByteOrder(Op, Dst, Program.LittleEndian);
  else if (Op.kind() == Alu32)
    Dst = calculate<uint32_t>(Op.operation(), Op.Offset, Dst, Second);
  else if (Op.Offset == 1 && Op.operation() == Mov)
    return castArena(Op);
  else
    Dst = calculate<uint64_t>(Op.operation(), Op.Offset, Dst, Second);
  return true;
}

[[gnu::always_inline]] inline bool Machine::jump(int64_t Target) {
  if (!Function->contains(Target) || !Operations[Target].StartsInstruction)
    return trap(Trap::BadJump, "goes to no instruction of its function");
  Pc = Target;
  return true;
}

[[gnu::always_inline]] inline bool Machine::control(const Operation &Op) {
  switch (Op.operation()) {
  case Exit:
    return leave();
  case CallOp:
    return call(Op.usesSrc() ? R[Op.Imm ? Op.Imm : Op.Dst] : Op.Value);
  case Ja:
    if (Op.isGotox()) {
      uint64_t Offset =
          R[Op.Dst] - Program.Segments[Function->SectionIndex].Base;
      return jump(Offset % SlotBytes ? -1 : Offset / SlotBytes);
    }
    return jump(Pc + (Op.kind() == Jmp ? Op.Offset : Op.Imm));
  default:
    uint64_t Second = Op.usesSrc() ? R[Op.Src] : Op.Imm;
    bool Taken = Op.kind() == Jmp
                     ? holds<uint64_t>(Op.operation(), R[Op.Dst], Second)
                     : holds<uint32_t>(Op.operation(), R[Op.Dst], Second);
    return !Taken || jump(Pc + Op.Offset);
  }
}

bool Machine::atomic(const Operation &Op) {
  bool Loads = Op.Imm == LoadAcquire;
  unsigned Bytes = Op.accessBytes();
  uint64_t Address = R[Loads ? Op.Src : Op.Dst] + Op.Offset;
  if (Loads)
    return load(Address, Bytes, R[Op.Dst], Atomicity::Ordered);
  if (Op.Imm == StoreRelease)
    return store(Address, Bytes, R[Op.Src], Atomicity::Ordered);
  uint64_t Old = 0, New = R[Op.Src];
  if (!load(Address, Bytes, Old, Atomicity::Update))
    return false;
  if (Op.Imm == CmpXchg && Old != (Bytes == 4 ? uint32_t(R[0]) : R[0]))
    New = Old;
  else if (Op.Imm != CmpXchg && Op.Imm != Xchg)
    New = calculate(Op.Imm & ~Fetch, 0, Old, New);
  if (Op.Imm & Fetch)
    R[Op.Imm == CmpXchg ? 0 : Op.Src] = Old;
  return store(Address, Bytes, New, Atomicity::Update);
}

[[gnu::always_inline]] inline bool Machine::transfer(const Operation &Op) {
  if (Op.mode() == Atomic)
    return atomic(Op);
  bool Loads = Op.kind() == Ldx;
  unsigned Bytes = Op.accessBytes();
  uint64_t Address = R[Loads ? Op.Src : Op.Dst] + Op.Offset;
  if (!Loads)
    return store(Address, Bytes, Op.kind() == St ? Op.Imm : R[Op.Src]);
  if (!load(Address, Bytes, R[Op.Dst]))
    return false;
  if (Op.mode() == MemSx)
    R[Op.Dst] = llvm::SignExtend64(R[Op.Dst], Bytes * 8);
  return true;
}

[[gnu::always_inline]] inline bool Machine::step(const Operation &Op) {
  if (Around)
    Around->visit({Function, Pc});
  ++Pc;
  if (Op.Needs > Options.Cpu)
    return refuse(Op);
  switch (Op.kind()) {
  case Alu32:
  case Alu64:
    return arithmetic(Op);
  case Jmp:
  case Jmp32:
    return control(Op);
  case Ld:
    R[Op.Dst] = Op.Value;
    ++Pc;
    return true;
  default:
    return transfer(Op);
  }
}

bool Machine::invoke(const CodeFunction &F) {
  size_t Depth = Callers.size();
  Callers.push_back({Function, Pc, R, std::move(Incoming)});
  enter(F);
  for (bool Running = true; Running; ++Outcome.Steps) {
    if (Callers.size() == Depth)
      return true;
    if (Pc >= Function->End)
      Running = trap(Trap::RanOffEnd, "runs off the end of its function");
    else if (Outcome.Steps >= Options.MaxSteps)
      Running = trap(Trap::OutOfSteps, "is still running after " +
                                           Twine(Options.MaxSteps) + " steps");
    else
      Running = step(Operations[Pc]);
  }
  return false;
}

Execution Machine::run(const CodeFunction &Entry,
                       ArrayRef<Argument> Arguments) {
  const Prototype *Type = prototypeOf(Entry.Name);
  for (auto [Index, A] : llvm::enumerate(Arguments)) {
    uint64_t &Register = argument(Index);
    if (A.Kind != Argument::Form::Integer)
      Register = Mem.addArgument(A.Memory, A.Kind == Argument::Form::Arena);
    else if (Type && Index < Type->Parameters.size())
      Register = Type->Parameters[Index].passed(A.Value);
    else
      Register = A.Value;
  }
  if (invoke(Entry)) {
    Outcome.Result = Type ? R[0] & Type->Result.mask() : R[0];
    Outcome.Last = {Function->SectionIndex, Pc - 1};
  }
  Outcome.Observed = Trace.result();
  Outcome.Buffers = Mem.arguments();
  return Outcome;
}

} // namespace bpfhunt
