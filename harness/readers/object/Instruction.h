// BPF instructions, as RFC 9669 encodes them in either byte order.

#ifndef BPFHUNT_HARNESS_READERS_OBJECT_INSTRUCTION_H
#define BPFHUNT_HARNESS_READERS_OBJECT_INSTRUCTION_H

#include "harness/support/LLVM.h"

#include <optional>
#include <string>
#include <vector>

namespace bpfhunt {

/// The parts of an opcode, which are or-ed together.
namespace bpf {
// Classes.
constexpr uint8_t Ld = 0, Ldx = 1, St = 2, Stx = 3, Alu32 = 4, Jmp = 5,
                  Jmp32 = 6, Alu64 = 7;
// The second operand of arithmetic and jumps is a register, not the immediate.
constexpr uint8_t FromReg = 8;
// Arithmetic.
constexpr uint8_t Add = 0x00, Sub = 0x10, Mul = 0x20, Div = 0x30, Or = 0x40,
                  And = 0x50, Lsh = 0x60, Rsh = 0x70, Neg = 0x80, Mod = 0x90,
                  Xor = 0xa0, Mov = 0xb0, Arsh = 0xc0, End = 0xd0;
// Jumps.
constexpr uint8_t Ja = 0x00, Jeq = 0x10, Jgt = 0x20, Jge = 0x30, Jset = 0x40,
                  Jne = 0x50, Jsgt = 0x60, Jsge = 0x70, CallOp = 0x80,
                  Exit = 0x90, Jlt = 0xa0, Jle = 0xb0, Jslt = 0xc0, Jsle = 0xd0,
                  MayGoto = 0xe0;
// Sizes and modes of loads and stores.
constexpr uint8_t Word = 0x00, Half = 0x08, Byte = 0x10, Double = 0x18;
constexpr uint8_t Absolute = 0x20, Indirect = 0x40, Mem = 0x60, MemSx = 0x80,
                  Atomic = 0xc0;
// The immediate of an atomic instruction: these, or Add, Or, And or Xor.
constexpr int32_t Fetch = 0x01, Xchg = 0xe1, CmpXchg = 0xf1,
                  LoadAcquire = 0x100, StoreRelease = 0x110;
// The source field of a call.
constexpr uint8_t HelperCall = 0, LocalCall = 1;

constexpr uint8_t FramePointer = 10;
} // namespace bpf

constexpr unsigned SlotBytes = 8;

/// One slot. A 64-bit immediate load takes two; the second holds the high half.
struct Instruction {
  uint8_t Opcode = 0;
  uint8_t Dst = 0;
  uint8_t Src = 0;
  int16_t Offset = 0;
  int32_t Imm = 0;

  uint8_t kind() const { return Opcode & 0x07; }
  /// Of arithmetic and jumps.
  uint8_t operation() const { return Opcode & 0xf0; }
  bool usesSrc() const { return Opcode & bpf::FromReg; }
  /// Of loads and stores.
  uint8_t mode() const { return Opcode & 0xe0; }
  unsigned accessBytes() const {
    static constexpr unsigned Sizes[] = {4, 2, 1, 8};
    return Sizes[Opcode >> 3 & 3];
  }

  bool isAlu() const { return kind() == bpf::Alu32 || kind() == bpf::Alu64; }
  bool isControl() const { return kind() == bpf::Jmp || kind() == bpf::Jmp32; }
  bool isWide() const { return Opcode == (bpf::Ld | bpf::Double); }
  bool isExit() const { return Opcode == (bpf::Jmp | bpf::Exit); }
  bool isGotox() const { return Opcode == (bpf::Jmp | bpf::Ja | bpf::FromReg); }
  /// `goto` or `gotol`.
  bool isGoto() const { return Opcode == bpf::Jmp || Opcode == bpf::Jmp32; }
  /// `call` or `callx`.
  bool isCall() const {
    return kind() == bpf::Jmp && operation() == bpf::CallOp;
  }
  /// `addr_space_cast`, between any two address spaces.
  bool isArenaCast() const {
    return Opcode == (bpf::Alu64 | bpf::Mov | bpf::FromReg) && Offset == 1;
  }
  bool fallsThrough() const { return !isExit() && !isGoto() && !isGotox(); }

  /// For a direct branch, the slots from the next instruction to its target.
  std::optional<int64_t> branchDistance() const;
  /// The first -mcpu=vN that has it.
  unsigned leastCpu() const;
  /// Without operands: "add32", "jsgt", "ldxsb", "atomic_fetch_or64".
  std::string mnemonic() const;
  /// With operands, for messages: "ldxw r0, [r1+4]".
  std::string print() const;
};

/// \p Slot holds at least SlotBytes.
Instruction decodeInstruction(const char *Slot, bool LittleEndian);
void encodeInstruction(const Instruction &I, char *Slot, bool LittleEndian);

/// One entry for each whole slot of \p Code.
std::vector<Instruction> decodeInstructions(StringRef Code, bool LittleEndian);

} // namespace bpfhunt

#endif
