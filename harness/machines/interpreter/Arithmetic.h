// What RFC 9669 says that arithmetic and comparisons give. T is uint32_t or
// uint64_t.

#ifndef BPFHUNT_HARNESS_MACHINES_INTERPRETER_ARITHMETIC_H
#define BPFHUNT_HARNESS_MACHINES_INTERPRETER_ARITHMETIC_H

#include "harness/readers/object/Instruction.h"

#include "llvm/ADT/bit.h"
#include "llvm/Support/MathExtras.h"

namespace bpfhunt {

template <typename T> T divide(T Left, T Right, bool IsSigned) {
  using Signed = std::make_signed_t<T>;
  if (Right == 0)
    return 0;
  if (!IsSigned)
    return Left / Right;
  return Signed(Right) == -1 ? -Left : Signed(Left) / Signed(Right);
}

/// \p Variant is the instruction's offset.
template <typename T>
[[gnu::always_inline]] inline T calculate(uint8_t Operation, int16_t Variant,
                                          T Left, T Right) {
  constexpr unsigned ShiftMask = sizeof(T) * 8 - 1;
  switch (Operation) {
  case bpf::Add:
    return Left + Right;
  case bpf::Sub:
    return Left - Right;
  case bpf::Mul:
    return Left * Right;
  case bpf::Div:
    return divide(Left, Right, Variant);
  case bpf::Mod:
    return Left - divide(Left, Right, Variant) * Right;
  case bpf::Or:
    return Left | Right;
  case bpf::And:
    return Left & Right;
  case bpf::Xor:
    return Left ^ Right;
  case bpf::Lsh:
    return Left << (Right & ShiftMask);
  case bpf::Rsh:
    return Left >> (Right & ShiftMask);
  case bpf::Arsh:
    return std::make_signed_t<T>(Left) >> (Right & ShiftMask);
  case bpf::Neg:
    return -Left;
  default:
    return Variant ? llvm::SignExtend64(Right, Variant) : Right;
  }
}

inline uint64_t convertByteOrder(const Instruction &I, uint64_t Value,
                                 bool LittleEndian) {
  bool ToBigEndian = I.usesSrc();
  if (I.kind() == bpf::Alu64 || ToBigEndian == LittleEndian)
    return llvm::byteswap(Value) >> (64 - I.Imm);
  return Value & llvm::maskTrailingOnes<uint64_t>(I.Imm);
}

template <typename T>
[[gnu::always_inline]] inline bool holds(uint8_t Operation, T Left, T Right) {
  using Signed = std::make_signed_t<T>;
  switch (Operation) {
  case bpf::Jeq:
    return Left == Right;
  case bpf::Jne:
    return Left != Right;
  case bpf::Jset:
    return Left & Right;
  case bpf::Jgt:
    return Left > Right;
  case bpf::Jge:
    return Left >= Right;
  case bpf::Jlt:
    return Left < Right;
  case bpf::Jle:
    return Left <= Right;
  case bpf::Jsgt:
    return Signed(Left) > Signed(Right);
  case bpf::Jsge:
    return Signed(Left) >= Signed(Right);
  case bpf::Jslt:
    return Signed(Left) < Signed(Right);
  case bpf::Jsle:
    return Signed(Left) <= Signed(Right);
  default:
    // may_goto jumps only when the kernel's patience ends.
    return false;
  }
}

} // namespace bpfhunt

#endif
