#include "generators/model/Arithmetic.h"

#include "llvm/Support/MathExtras.h"

#include <bit>

namespace bpfhunt {

Word extend(Word Value, unsigned Bits, bool Signed) {
  unsigned Spare = 128 - Bits;
  Value <<= Spare;
  return Signed ? SignedWord(Value) >> Spare : Value >> Spare;
}

Word fit(Word Value, const Type *T) {
  if (T->is(TypeKind::Bool))
    return Value != 0;
  return extend(Value, T->width(), T->isSigned());
}

/// \p Exact is the true result, unless even 128 bits \p Overflowed.
static Computation checked(const Type *T, SignedWord Exact, bool Overflowed) {
  Word Value = fit(Exact, T);
  bool Undefined = T->isSigned() && (Overflowed || Value != Word(Exact));
  return {Value, Undefined ? Fault::Overflow : Fault::None};
}

Computation computeUnary(Op Operator, const Type *T, Word Operand) {
  auto Low = static_cast<uint64_t>(Operand);
  unsigned Spare = 64 - T->width();
  Fault IfZero = Low ? Fault::None : Fault::BadOperand;
  switch (Operator) {
  case Op::Negate:
    return computeBinary(Op::Sub, T, 0, Operand);
  case Op::Complement:
    return {fit(~Operand, T)};
  case Op::LogicalNot:
    return {Operand == 0};
  case Op::ByteSwap:
    return {llvm::byteswap(Low) >> Spare};
  case Op::BitReverse:
    return {llvm::reverseBits(Low) >> Spare};
  case Op::LeadingZeros:
    return {std::countl_zero(Low) - Spare, IfZero};
  case Op::TrailingZeros:
    return {Word(std::countr_zero(Low)), IfZero};
  case Op::PopCount:
    return {Word(std::popcount(Low))};
  case Op::Parity:
    return {Word(std::popcount(Low) % 2)};
  case Op::FirstSet:
    return {Word(Low ? std::countr_zero(Low) + 1 : 0)};
  case Op::Abs: {
    Word Size = SignedWord(Operand) < 0 ? -Operand : Operand;
    return {Size, fit(Size, T) == Size ? Fault::None : Fault::BadOperand};
  }
  default:
    llvm_unreachable("not a unary operator");
  }
}

static Computation divide(Op Operator, const Type *T, Word Left, Word Right) {
  if (Right == 0)
    return {0, Fault::BadOperand};
  if (!T->isSigned())
    return {Operator == Op::Div ? Left / Right : Left % Right};
  // The remainder is undefined wherever the quotient is.
  if (SignedWord(Right) == -1) {
    Computation Quotient = computeUnary(Op::Negate, T, Left);
    return {Operator == Op::Div ? Quotient.Value : 0, Quotient.Failure};
  }
  SignedWord A = Left, B = Right;
  return {Word(Operator == Op::Div ? A / B : A % B)};
}

static Computation shift(Op Operator, const Type *T, Word Left, Word Amount) {
  if (Amount >= T->width())
    return {0, Fault::ShiftAmount};
  if (Operator == Op::Shr)
    return {T->isSigned() ? SignedWord(Left) >> Amount : Left >> Amount};
  bool Overflows = T->isSigned() && Left >> (T->width() - 1 - Amount) != 0;
  return {fit(Left << Amount, T), Overflows ? Fault::Overflow : Fault::None};
}

static Word rotateLeft(const Type *T, Word Value, Word Amount) {
  Amount %= T->width();
  return fit(Value << Amount | Value >> (T->width() - Amount), T);
}

static bool isLess(const Type *T, Word Left, Word Right) {
  return T->isSigned() ? SignedWord(Left) < SignedWord(Right) : Left < Right;
}

Computation computeBinary(Op Operator, const Type *T, Word Left, Word Right) {
  SignedWord A = Left, B = Right, Exact = 0;
  bool Overflowed = false;
  switch (Operator) {
  case Op::Add:
    Overflowed = __builtin_add_overflow(A, B, &Exact);
    return checked(T, Exact, Overflowed);
  case Op::Sub:
    Overflowed = __builtin_sub_overflow(A, B, &Exact);
    return checked(T, Exact, Overflowed);
  case Op::Mul:
    Overflowed = __builtin_mul_overflow(A, B, &Exact);
    return checked(T, Exact, Overflowed);
  case Op::Div:
  case Op::Rem:
    return divide(Operator, T, Left, Right);
  case Op::And:
    return {Left & Right};
  case Op::Or:
    return {Left | Right};
  case Op::Xor:
    return {Left ^ Right};
  case Op::Nand:
    return {fit(~(Left & Right), T)};
  case Op::Min:
  case Op::Max:
    return {isLess(T, Left, Right) == (Operator == Op::Min) ? Left : Right};
  case Op::Shl:
  case Op::Shr:
    return shift(Operator, T, Left, Right);
  case Op::RotateLeft:
    return {rotateLeft(T, Left, Right)};
  case Op::RotateRight:
    return {rotateLeft(T, Left, -Right)};
  case Op::Eq:
    return {Left == Right};
  case Op::Ne:
    return {Left != Right};
  case Op::Lt:
    return {isLess(T, Left, Right)};
  case Op::Le:
    return {!isLess(T, Right, Left)};
  case Op::Gt:
    return {isLess(T, Right, Left)};
  case Op::Ge:
    return {!isLess(T, Left, Right)};
  default:
    llvm_unreachable("not an arithmetic operator");
  }
}

} // namespace bpfhunt
