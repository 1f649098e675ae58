// Shapes that the optimizer and the instruction selector look for, and that
// random operators seldom form because one operand has to occur twice.

#include "generators/model/Arithmetic.h"
#include "generators/programs/parts/Parts.h"

namespace bpfhunt {

static Expr *writeLeaf(Author &A) {
  return atMost64Bits(A, writeExpression(A, 0));
}

static Expr *writeUnsigned(Author &A, const Type *T) {
  return A.B.cast(writeLeaf(A), A.B.unsignedOf(T));
}

/// `(a > b) - (a < b)`
static Expr *writeThreeWay(Author &A) {
  Builder &B = A.B;
  Expr *Left = writeLeaf(A);
  Expr *Right = writeRightOperand(A, Op::Lt, Left, 0);
  return B.binary(Op::Sub, B.binary(Op::Gt, B.clone(Left), B.clone(Right)),
                  B.binary(Op::Lt, Left, Right));
}

/// `a + b < a ? ~0 : a + b` or `a > b ? a - b : 0`
static Expr *writeSaturation(Author &A) {
  Builder &B = A.B;
  const Type *T = B.unsignedOf(chooseInteger(A));
  Expr *Left = writeUnsigned(A, T);
  Expr *Right = B.cast(writeRightOperand(A, Op::Add, Left, 0), T);
  if (A.Source.chance(50))
    return B.conditional(B.binary(Op::Gt, B.clone(Left), B.clone(Right)),
                         B.binary(Op::Sub, Left, Right), B.literal(0));
  Expr *Sum = B.cast(B.binary(Op::Add, B.clone(Left), Right), T);
  return B.conditional(B.binary(Op::Lt, B.clone(Sum), Left),
                       B.literal(fit(-1, T)), Sum);
}

/// `a << k >> k`, which extends the low bits, or the reverse, which clears
/// them.
static Expr *writeShiftPair(Author &A) {
  Builder &B = A.B;
  const Type *T = A.Types.integer(A.Source.pick({64, 64, 32}), false);
  Expr *Value = B.cast(atMost64Bits(A, writeExpression(A, 1)), T);
  if (A.Features.chance("freeze", 50))
    Value = B.wrapper(Frozen.str(), Value);
  unsigned Amount = T->width() / 8 * A.Source.pick({4, 4, 6, 7, 1});
  if (A.Source.chance(20))
    return B.binary(Op::Shl, B.binary(Op::Shr, Value, B.literal(Amount)),
                    B.literal(Amount));
  Expr *High = A.Now.remember(B.binary(Op::Shl, Value, B.literal(Amount)));
  High = B.cast(High, A.Types.integer(T->width(), A.Source.chance(40)));
  return B.binary(Op::Shr, High, B.literal(Amount));
}

/// `a << k | b >> (width - k)`
static Expr *writeFunnel(Author &A) {
  Builder &B = A.B;
  const Type *T = A.Types.integer(A.Source.pick({32, 64}), false);
  Expr *High = writeUnsigned(A, T);
  Expr *Low = A.Source.chance(50) ? writeUnsigned(A, T) : B.clone(High);
  unsigned Amount = A.Source.between(1, T->width() - 1);
  return B.binary(Op::Or, B.binary(Op::Shl, High, B.literal(Amount)),
                  B.binary(Op::Shr, Low, B.literal(T->width() - Amount)));
}

/// `a >= b && a <= c`, or its opposite.
static Expr *writeRangeCheck(Author &A) {
  Builder &B = A.B;
  Expr *Value = writeLeaf(A);
  Expr *Least = writeRightOperand(A, Op::Ge, Value, 0);
  Expr *Most = writeRightOperand(A, Op::Le, Value, 0);
  bool Outside = A.Source.chance(50);
  return B.binary(Outside ? Op::LogicalOr : Op::LogicalAnd,
                  B.binary(Outside ? Op::Lt : Op::Ge, B.clone(Value), Least),
                  B.binary(Outside ? Op::Gt : Op::Le, Value, Most));
}

/// `a < 0 ? -a : a`
static Expr *writeMagnitude(Author &A) {
  Builder &B = A.B;
  Expr *Value = writeLeaf(A);
  Value = B.cast(Value, A.Types.integer(Value->Ty->size() * 8, true));
  return B.conditional(B.binary(Op::Lt, B.clone(Value), B.literal(0)),
                       B.unary(Op::Negate, B.clone(Value)), Value);
}

/// `a & 0xffff`, with the mask of a narrower type.
static Expr *writeLowBits(Author &A) {
  Expr *Value = writeExpression(A, 1);
  uint64_t Mask = ~uint64_t(0) >> A.Source.pick({56, 48, 32});
  return A.B.binary(Op::And, Value, A.B.literal(Mask));
}

/// `p[0] | p[1] << 8 | ...`, in either order: a wide load, perhaps swapped.
static Expr *writeAssembledBytes(Author &A) {
  Builder &B = A.B;
  const Type *Byte = A.Types.integer(8, false);
  unsigned Count = A.Source.pick({2, 4, 8});
  auto Accepts = [&](const Type *T) {
    return T->is(TypeKind::Array) && T->element()->Plain == Byte &&
           *T->Plain->Count >= Count;
  };
  Expr *Bytes =
      writePlace(A, {.Accepts = Accepts, .Fallback = A.Types.arrayOf(Byte, 8)});
  bool Reversed = A.Source.chance(50);
  const Type *T = A.Types.integer(Count == 8 ? 64 : 32, false);
  Expr *Whole = nullptr;
  for (unsigned I = 0; I < Count; ++I) {
    Expr *Index = B.literal(Reversed ? Count - 1 - I : I);
    Expr *Part = B.cast(B.index(B.clone(Bytes), Index), T);
    Whole = I == 0 ? Part
                   : B.binary(Op::Or, Whole,
                              B.binary(Op::Shl, Part, B.literal(8 * I)));
  }
  return Whole;
}

Expr *writeIdiom(Author &A) {
  return A.Source.pick({writeLowBits, writeShiftPair, writeShiftPair,
                        writeMagnitude, writeThreeWay, writeRangeCheck,
                        writeSaturation, writeFunnel, writeAssembledBytes})(A);
}

} // namespace bpfhunt
