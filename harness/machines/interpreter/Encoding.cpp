#include "harness/machines/interpreter/Encoding.h"

#include "llvm/ADT/STLExtras.h"

namespace bpfhunt {

using namespace bpf;
using llvm::is_contained;

/// The base of arguments on the stack, from LLVM 23 on.
static constexpr uint8_t StackArgumentRegister = 11;
static constexpr uint8_t KernelFunctionCall = 2;

static bool isValidMove(const Instruction &I) {
  if (I.Offset == 0)
    return true;
  if (!I.usesSrc())
    return false;
  if (I.isArenaCast())
    return I.Imm == 1 || I.Imm == 1 << 16;
  return I.Offset == 8 || I.Offset == 16 ||
         (I.Offset == 32 && I.kind() == Alu64);
}

static bool isValidAlu(const Instruction &I) {
  switch (I.operation()) {
  case Div:
  case Mod:
    return I.Offset == 0 || I.Offset == 1;
  case Mov:
    return isValidMove(I);
  case Neg:
    return !I.usesSrc();
  case End:
    return is_contained({16, 32, 64}, I.Imm) &&
           (I.kind() == Alu32 || !I.usesSrc());
  default:
    return I.operation() < End && I.Offset == 0;
  }
}

static bool isValidControl(const Instruction &I) {
  switch (I.operation()) {
  case Ja:
    return I.isGoto() || I.isGotox();
  case CallOp:
    // Up to LLVM 18, callx holds its register in the immediate.
    return I.isCall() &&
           (I.usesSrc() ? uint32_t(I.Imm) <= FramePointer : I.Src <= LocalCall);
  case Exit:
    return I.isExit();
  case MayGoto:
    return I.Opcode == (Jmp | MayGoto);
  default:
    return I.operation() < MayGoto;
  }
}

static bool isValidAtomic(const Instruction &I) {
  if (I.Imm == LoadAcquire)
    return I.Dst != FramePointer;
  if (I.Imm == StoreRelease)
    return true;
  if (I.accessBytes() < 4)
    return false;
  if (I.Imm == CmpXchg)
    return true;
  if (I.Imm & Fetch && I.Src == FramePointer)
    return false;
  return I.Imm == Xchg ||
         is_contained<int32_t>({Add, Or, And, Xor}, I.Imm & ~Fetch);
}

bool isValidEncoding(const Instruction &I) {
  if (I.Dst > FramePointer || I.Src > FramePointer)
    return false;
  switch (I.kind()) {
  case Ld:
    return I.isWide() && I.Src == 0 && I.Dst != FramePointer;
  case Ldx:
    return I.Dst != FramePointer &&
           (I.mode() == Mem || (I.mode() == MemSx && I.accessBytes() < 8));
  case St:
    return I.mode() == Mem;
  case Stx:
    return I.mode() == Mem || (I.mode() == Atomic && isValidAtomic(I));
  case Alu32:
  case Alu64:
    return I.Dst != FramePointer && isValidAlu(I);
  default:
    return isValidControl(I);
  }
}

bool movesStackArgument(const Instruction &I) {
  if (I.mode() != Mem || I.accessBytes() != 8 || I.Offset % 8)
    return false;
  if (I.kind() == Ldx)
    return I.Src == StackArgumentRegister && I.Dst < FramePointer &&
           I.Offset > 0;
  return (I.kind() == St || I.kind() == Stx) &&
         I.Dst == StackArgumentRegister && I.Src <= FramePointer &&
         I.Offset < 0;
}

bool needsLoader(const Instruction &I) {
  // RFC 9669 leaves packet access and these wide loads to the platform.
  if (I.kind() == Ld)
    return I.mode() == Absolute || I.mode() == Indirect ||
           (I.isWide() && I.Src != 0);
  bool CastsOtherSpace = I.isArenaCast() && I.Dst != FramePointer;
  return CastsOtherSpace || (I.isCall() && I.Src == KernelFunctionCall);
}

} // namespace bpfhunt
