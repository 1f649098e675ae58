#include "harness/readers/object/Instruction.h"

#include "harness/readers/object/ByteOrder.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"

using namespace llvm::support::endian;

namespace bpfhunt {

using namespace bpf;

Instruction decodeInstruction(const char *Slot, bool LittleEndian) {
  uint8_t Low = Slot[1] & 0xf, High = uint8_t(Slot[1]) >> 4;
  return {uint8_t(Slot[0]), LittleEndian ? Low : High,
          LittleEndian ? High : Low,
          read<int16_t>(Slot + 2, byteOrderOf(LittleEndian)),
          read<int32_t>(Slot + 4, byteOrderOf(LittleEndian))};
}

void encodeInstruction(const Instruction &I, char *Slot, bool LittleEndian) {
  Slot[0] = I.Opcode;
  Slot[1] = LittleEndian ? I.Src << 4 | I.Dst : I.Dst << 4 | I.Src;
  write<int16_t>(Slot + 2, I.Offset, byteOrderOf(LittleEndian));
  write<int32_t>(Slot + 4, I.Imm, byteOrderOf(LittleEndian));
}

std::vector<Instruction> decodeInstructions(StringRef Code, bool LittleEndian) {
  std::vector<Instruction> Slots(Code.size() / SlotBytes);
  for (size_t I = 0; I < Slots.size(); ++I)
    Slots[I] = decodeInstruction(Code.data() + I * SlotBytes, LittleEndian);
  return Slots;
}

std::optional<int64_t> Instruction::branchDistance() const {
  if (!isControl() || isCall() || isExit() || isGotox())
    return std::nullopt;
  return Opcode == (Jmp32 | Ja) ? Imm : Offset;
}

unsigned Instruction::leastCpu() const {
  if (isAlu()) {
    // The offset selects signed division and sign-extending moves.
    bool IsVariant = Offset != 0 && !isArenaCast();
    return IsVariant || Opcode == (Alu64 | End) ? 4 : 1;
  }
  if (isGotox() || Opcode == (Jmp32 | Ja))
    return 4;
  if (kind() == Jmp32)
    return 3;
  if (kind() == Jmp)
    return operation() >= Jlt && operation() <= Jsle ? 2 : 1;
  // LLVM offers the read-modify-write atomics on every CPU, by design.
  bool IsOrdered =
      mode() == Atomic && (Imm == LoadAcquire || Imm == StoreRelease);
  return IsOrdered || mode() == MemSx ? 4 : 1;
}

static const char *const AluNames[16] = {
    "add", "sub", "mul", "div", "or",   "and", "lsh",     "rsh",
    "neg", "mod", "xor", "mov", "arsh", "end", "invalid", "invalid"};
static const char *const JumpNames[16] = {
    "goto", "jeq",  "jgt", "jge", "jset", "jne",  "jsgt",     "jsge",
    "call", "exit", "jlt", "jle", "jslt", "jsle", "may_goto", "invalid"};

static std::string aluMnemonic(const Instruction &I) {
  if (I.isArenaCast())
    return "addr_space_cast";
  if (I.operation() == End) {
    const char *Name = I.kind() == Alu64 ? "bswap" : I.usesSrc() ? "be" : "le";
    return Name + std::to_string(I.Imm);
  }
  std::string Name = AluNames[I.operation() >> 4];
  if (I.Offset != 0)
    Name = I.operation() == Mov ? "movsx" : "s" + Name;
  return I.kind() == Alu32 ? Name + "32" : Name;
}

static std::string atomicMnemonic(const Instruction &I) {
  switch (I.Imm) {
  case Xchg:
    return "xchg";
  case CmpXchg:
    return "cmpxchg";
  case LoadAcquire:
    return "load_acquire";
  case StoreRelease:
    return "store_release";
  default:
    return std::string(I.Imm & Fetch ? "atomic_fetch_" : "atomic_") +
           AluNames[I.Imm >> 4 & 0xf];
  }
}

std::string Instruction::mnemonic() const {
  if (isAlu())
    return aluMnemonic(*this);
  if (isGotox())
    return "gotox";
  if (Opcode == (Jmp32 | Ja))
    return "gotol";
  if (isCall() && usesSrc())
    return "callx";
  if (isControl())
    return std::string(JumpNames[operation() >> 4]) +
           (kind() == Jmp32 ? "32" : "");
  if (isWide())
    return "lddw";
  if (mode() == Atomic)
    return atomicMnemonic(*this) + std::to_string(accessBytes() * 8);
  static const char *const Classes[] = {"ld", "ldx", "st", "stx"};
  static const char *const Sizes[] = {"w", "h", "b", "dw"};
  return std::string(Classes[kind()]) + (mode() == MemSx ? "s" : "") +
         Sizes[Opcode >> 3 & 3];
}

std::string Instruction::print() const {
  auto Register = [](unsigned N) { return "r" + std::to_string(N); };
  auto Signed = [](int64_t N) { return (N < 0 ? "" : "+") + llvm::itostr(N); };
  auto Address = [&](unsigned N) {
    return "[" + Register(N) + Signed(Offset) + "]";
  };
  std::string Name = mnemonic() + " ";
  std::string Second = usesSrc() ? Register(Src) : std::to_string(Imm);
  if (isExit() || isCall())
    return mnemonic();
  if (isGoto())
    return Name + Signed(*branchDistance());
  if (isGotox() || kind() == Ld ||
      (isAlu() && (operation() == Neg || operation() == End)))
    return Name + Register(Dst);
  if (isAlu())
    return Name + Register(Dst) + ", " + Second;
  if (isControl())
    return Name + Register(Dst) + ", " + Second + ", " + Signed(Offset);
  if (kind() == Ldx || (mode() == Atomic && Imm == LoadAcquire))
    return Name + Register(Dst) + ", " + Address(Src);
  return Name + Address(Dst) + ", " +
         (kind() == St ? std::to_string(Imm) : Register(Src));
}

} // namespace bpfhunt
