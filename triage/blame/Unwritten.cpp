#include "triage/blame/Unwritten.h"

#include "harness/oracles/Expectation.h"

#include <map>

namespace bpfhunt {

using namespace bpf;

static constexpr uint8_t LastArgument = 5;

namespace {
/// What holds before an instruction, on every path to it.
struct Written {
  std::set<uint8_t> Registers;
  /// Offsets from r10.
  std::set<int64_t> Stack;

  /// Returns whether anything was lost.
  bool meet(const Written &Other) {
    return std::erase_if(Registers,
                         [&](uint8_t R) { return !Other.Registers.count(R); }) +
           std::erase_if(Stack,
                         [&](int64_t At) { return !Other.Stack.count(At); });
  }
};
} // namespace

static std::optional<uint8_t> registerSetBy(const Instruction &I) {
  if (I.isAlu() || I.isWide() || I.kind() == Ldx)
    return I.Dst;
  if (I.isCall() || I.kind() == Ld)
    return 0;
  if (I.kind() == Stx && I.mode() == Atomic && I.Imm == LoadAcquire)
    return I.Dst;
  return std::nullopt;
}

static SmallVector<uint8_t, 2> registersReadBy(const Instruction &I) {
  if (I.kind() == Ldx ||
      (I.kind() == Stx && I.mode() == Atomic && I.Imm == LoadAcquire))
    return {I.Src};
  if (I.kind() == Stx)
    return {I.Dst, I.Src};
  if (I.kind() == Ld || I.isExit() || I.isGoto() ||
      (I.isControl() && I.operation() == MayGoto) ||
      (I.isCall() && !I.usesSrc()))
    return {};
  SmallVector<uint8_t, 2> Read;
  if (!I.isAlu() || I.operation() != Mov)
    Read.push_back(I.Dst);
  if (I.kind() != St && I.usesSrc() && !I.isGotox() && !I.isCall() &&
      !(I.isAlu() && I.operation() == End))
    Read.push_back(I.Src);
  return Read;
}

static Written after(const Instruction &I, Written State) {
  if (I.isCall())
    for (uint8_t R = 1; R <= LastArgument; ++R)
      State.Registers.erase(R);
  if (std::optional<uint8_t> Set = registerSetBy(I))
    State.Registers.insert(*Set);
  if ((I.kind() == St || I.kind() == Stx) && I.Dst == FramePointer)
    for (unsigned Byte = 0; Byte < I.accessBytes(); ++Byte)
      State.Stack.insert(I.Offset + int64_t(Byte));
  return State;
}

static std::map<size_t, Written> flowThrough(const Code &Text,
                                             const CodeFunction &F) {
  std::map<size_t, Written> Before{{F.Begin, {{1, 2, 3, 4, 5, FramePointer}}}};
  for (std::set<size_t> Pending{F.Begin}; !Pending.empty();) {
    size_t Slot = Pending.extract(Pending.begin()).value();
    const Instruction &I = Text.sectionOf(F).Slots[Slot];
    SmallVector<int64_t> Next;
    if (I.fallsThrough())
      Next.push_back(Slot + (I.isWide() ? 2 : 1));
    if (std::optional<int64_t> Distance = I.branchDistance())
      Next.push_back(Slot + 1 + *Distance);
    for (const JumpTable &Table : Text.JumpTables)
      if (I.isGotox() && &Text.Functions[Table.User] == &F)
        for (uint64_t Entry : Table.Entries)
          Next.push_back(Entry / SlotBytes);
    Written State = after(I, Before[Slot]);
    for (int64_t To : Next)
      if (F.contains(To))
        if (auto [Old, IsNew] = Before.try_emplace(To, State);
            IsNew || Old->second.meet(State))
          Pending.insert(To);
  }
  return Before;
}

/// The lowest offset from r10 that may be written through another register.
static int64_t lowestEscape(const Code &Text, const CodeFunction &F) {
  int64_t Lowest = 0;
  ArrayRef<Instruction> Slots = Text.sectionOf(F).Slots;
  Text.forEachInstruction(F, [&](const Instruction &I, size_t Slot) {
    if (!I.isAlu() || !I.usesSrc() || I.Src != FramePointer)
      return;
    bool AddsOffset = F.contains(Slot + 1) && Slots[Slot + 1].Dst == I.Dst &&
                      Slots[Slot + 1].Opcode == (Alu64 | Add);
    Lowest =
        std::min<int64_t>(Lowest, AddsOffset ? Slots[Slot + 1].Imm : INT32_MIN);
  });
  return Lowest;
}

static std::optional<UnwrittenRead>
findReadIn(const Code &Text, const CodeFunction &F, bool OfStack) {
  int64_t Escape = lowestEscape(Text, F);
  std::optional<CodeSpot> LastCall;
  for (const auto &[Slot, State] : flowThrough(Text, F)) {
    const Instruction &I = Text.sectionOf(F).Slots[Slot];
    CodeSpot Here{F.SectionIndex, Slot * SlotBytes};
    if (OfStack && I.kind() == Ldx && I.Src == FramePointer &&
        I.Offset < Escape && !State.Stack.count(I.Offset))
      return UnwrittenRead{Here};
    for (uint8_t R : registersReadBy(I))
      if (!OfStack && R < FramePointer && !State.Registers.count(R))
        return UnwrittenRead{Here, R,
                             R && R <= LastArgument ? LastCall : std::nullopt};
    if (I.isCall())
      LastCall = Here;
  }
  return std::nullopt;
}

std::optional<CodeSpot> findResultWriter(const Code &Text, CodeSpot At) {
  const CodeSection &Section = Text.Sections[At.Section];
  size_t Slot = At.Offset / SlotBytes;
  if (!Section.Slots[Slot].isExit())
    return std::nullopt;
  while (Slot--) {
    const Instruction &I = Section.Slots[Slot];
    if (!Section.StartsInstruction[Slot])
      continue;
    if (registerSetBy(I) == 0)
      return CodeSpot{At.Section, Slot * SlotBytes};
    if (I.isControl())
      break;
  }
  return std::nullopt;
}

std::optional<UnwrittenRead> findUnwrittenRead(const Code &Text,
                                               const Finding &F) {
  bool OfStack = demands(F, Demand::StackIsWritten);
  if (!OfStack && !demands(F, Demand::RegistersAreWritten))
    return std::nullopt;
  for (const CodeFunction &Each : Text.Functions)
    if (Each.Begin < Each.End && llvm::is_contained(F.Symbols, Each.Name))
      if (std::optional<UnwrittenRead> Read = findReadIn(Text, Each, OfStack))
        return Read;
  // A call that returns nothing leaves no value in r0.
  if (auto Writer = F.At ? findResultWriter(Text, *F.At) : std::nullopt;
      !OfStack && Writer &&
      Text.Sections[Writer->Section].Slots[Writer->Offset / SlotBytes].isCall())
    return UnwrittenRead{*F.At, 0, Writer};
  return std::nullopt;
}

} // namespace bpfhunt
