// Integer expressions without side effects. Overflow, shift amounts and
// divisors are left to chance: settleCalls() mends those that go wrong.

#include "generators/programs/accesses/Accesses.h"

namespace bpfhunt {
namespace {

/// How likely a constant is, against 20 for a place.
constexpr unsigned ConstantWeight = 2;
constexpr unsigned RightConstantWeight = 35;
/// How likely a CO-RE access is, in a function that has a root.
constexpr unsigned AccessWeight = 8;
constexpr unsigned MostlyAccessesWeight = 25;
constexpr size_t MaxReuseAge = 4;
constexpr unsigned CommonShifts[] = {1, 8, 16, 24, 31, 32, 32, 48, 56, 63};

struct Operation {
  StringRef Feature;
  unsigned Weight;
  /// Its operands have at most the given height.
  Expr *(*Write)(Author &, unsigned Height);
};

} // namespace

static Expr *writeOperand(Author &A, unsigned Height, unsigned ForConstant);

Expr *atMost64Bits(Author &A, Expr *E) {
  return E->Ty->size() <= 8
             ? E
             : A.B.cast(E, A.Types.integer(64, E->Ty->isSigned()));
}

static Expr *writeShiftAmount(Author &A, const Expr *Left, unsigned Height) {
  unsigned Width = A.B.promoted(Left)->width();
  if (A.Source.chance(Width <= 64 ? 35 : 0))
    return atMost64Bits(A, writeExpression(A, Height));
  uint64_t Amount = A.Source.suggested([&](Choices &Dice) {
    return Dice.chance(50) ? Dice.pick(CommonShifts) : Dice.below(Width);
  });
  return A.B.literal(Amount % Width);
}

Expr *writeRightOperand(Author &A, Op Operator, const Expr *Left,
                        unsigned Height) {
  if (Operator == Op::Shl || Operator == Op::Shr)
    return writeShiftAmount(A, Left, Height);
  Expr *Right = writeOperand(A, Height, RightConstantWeight);
  if (Operator == Op::Mul)
    return atMost64Bits(A, Right);
  if (Operator != Op::Div && Operator != Op::Rem)
    return Right;
  Right = atMost64Bits(A, Right);
  if (Right->Kind == ExprKind::Constant && Right->Value == 0)
    Right->Value = 1;
  const Type *T = A.B.common(Left, Right);
  if (!T->isSigned())
    return Right;
  A.Features.use("signed-division");
  return A.Features.on("signed-division") ? Right
                                          : A.B.cast(Right, A.B.unsignedOf(T));
}

static Expr *writeBinary(Author &A, unsigned Height, ArrayRef<Op> Operators) {
  Op Operator = A.Source.pick(Operators);
  Expr *Left = writeExpression(A, Height);
  if (Operator == Op::Mul || Operator == Op::Div || Operator == Op::Rem)
    Left = atMost64Bits(A, Left);
  return A.B.binary(Operator, Left,
                    writeRightOperand(A, Operator, Left, Height));
}

static Expr *writeUnary(Author &A, unsigned Height, ArrayRef<Op> Operators) {
  Op Operator = A.Source.pick(Operators);
  return A.B.unary(Operator, writeExpression(A, Height));
}

static Expr *writeArithmetic(Author &A, unsigned Height) {
  return writeBinary(A, Height, {Op::Add, Op::Sub, Op::Mul});
}

static Expr *writeBitwise(Author &A, unsigned Height) {
  return writeBinary(A, Height, {Op::And, Op::Or, Op::Xor});
}

static Expr *writeComparison(Author &A, unsigned Height) {
  return writeBinary(A, Height,
                     {Op::Eq, Op::Ne, Op::Lt, Op::Gt, Op::Le, Op::Ge});
}

static Expr *writeSign(Author &A, unsigned Height) {
  return writeUnary(A, Height, {Op::LogicalNot, Op::Complement, Op::Negate});
}

static Expr *writeShift(Author &A, unsigned Height) {
  return writeBinary(A, Height, {Op::Shr, Op::Shl});
}

static Expr *writeDivision(Author &A, unsigned Height) {
  return writeBinary(A, Height, {Op::Div, Op::Rem});
}

static Expr *writeLogical(Author &A, unsigned Height) {
  Op Operator = A.Source.pick({Op::LogicalAnd, Op::LogicalOr});
  Expr *Left = writeOperand(A, Height, ConstantWeight);
  return A.B.binary(Operator, Left, writeOperand(A, Height, ConstantWeight));
}

static Expr *writeCast(Author &A, unsigned Height) {
  const Type *To = chooseInteger(A);
  if (A.Features.chance("int128", 25))
    To = A.Types.integer(128, To->isSigned());
  return A.B.cast(writeExpression(A, Height), To);
}

static Expr *writeTest(Author &A, unsigned Height) {
  Choices::Scope Whole(A.Source, "condition");
  enum { Truth, Comparison, BitTest, Hinted };
  switch (A.Source.weighted({3, 14, 3, A.Features.weight("branch-hints", 4)})) {
  case Truth:
    return writeExpression(A, Height);
  case Comparison:
    return writeComparison(A, Height);
  case BitTest:
    return writeBinary(A, 0, {Op::And});
  default:
    A.Features.use("branch-hints");
    std::string Text = A.Source.chance(50) ? "__builtin_expect($0, 1)"
                                           : "__builtin_expect($0, 0)";
    return A.B.wrapper(
        Text, A.B.convert(writeComparison(A, 0), A.Types.integer(64, true)));
  }
}

static Expr *writeSelect(Author &A, unsigned Height) {
  Expr *Condition = writeTest(A, Height);
  Expr *Then = writeOperand(A, Height, RightConstantWeight / 3);
  return A.B.conditional(Condition, Then,
                         writeOperand(A, Height, RightConstantWeight / 3));
}

Expr *writeMinMax(Author &A, Expr *Limit) {
  Op Operator = A.Source.pick({Op::Lt, Op::Gt, Op::Le, Op::Ge});
  Expr *Left = writeExpression(A, 0);
  Expr *Right = Limit ? Limit : writeOperand(A, 0, RightConstantWeight / 2);
  return A.B.conditional(A.B.binary(Operator, Left, Right), A.B.clone(Left),
                         A.B.clone(Right));
}

static Expr *writeByteSwap(Author &A, unsigned Height) {
  return writeUnary(A, Height, {Op::ByteSwap});
}

static Expr *writeBitCount(Author &A, unsigned Height) {
  return writeUnary(A, Height,
                    {Op::PopCount, Op::LeadingZeros, Op::TrailingZeros,
                     Op::Parity, Op::FirstSet});
}

static Expr *writeBitTrick(Author &A, unsigned Height) {
  if (A.Source.chance(40))
    return writeUnary(A, Height, {Op::Abs, Op::BitReverse});
  return writeBinary(A, Height, {Op::RotateLeft, Op::RotateRight});
}

/// The instruction selector does not see through it, and later passes do.
static Expr *writeFrozen(Author &A, unsigned Height) {
  return A.B.wrapper(Frozen.str(), writeExpression(A, Height));
}

/// A call of the compiler's runtime, from the release that makes such calls.
static Expr *writeWideArithmetic(Author &A, unsigned Height) {
  Op Operator = A.Source.pick({Op::Mul, Op::Div, Op::Rem, Op::Shl, Op::Shr});
  Expr *Left = A.B.cast(writeExpression(A, Height),
                        A.Types.integer(128, A.Source.chance(50)));
  return A.B.binary(Operator, Left, writeExpression(A, Height));
}

/// A character of a literal, which lies in a section that a linker may merge.
static Expr *writeCharacter(Author &A, unsigned Height) {
  constexpr StringRef Digits = "0123456789abcdef";
  StringRef Text = Digits.take_back(A.Source.between(1, Digits.size()));
  return A.B.index(A.B.string(Text),
                   atMost64Bits(A, writeExpression(A, Height)),
                   Text.size() + 1);
}

static Expr *writeAgain(Author &A, unsigned Height) {
  if (A.Now.Reusable.empty())
    return writeArithmetic(A, Height);
  // Counted from the latest, so that deleting earlier code changes nothing.
  size_t Age = A.Source.below(std::min(A.Now.Reusable.size(), MaxReuseAge));
  return A.B.clone(A.Now.Reusable.end()[-1 - Age]);
}

constexpr Operation Operations[] = {
    {"", 10, writeArithmetic},
    {"", 9, writeBitwise},
    {"", 5, writeComparison},
    {"", 3, writeSign},
    {"shifts", 8, writeShift},
    {"casts", 9, writeCast},
    {"division", 5, writeDivision},
    {"logical", 3, writeLogical},
    {"select", 6, writeSelect},
    {"min-max", 10, [](Author &A, unsigned) { return writeMinMax(A); }},
    {"byte-swap", 5, writeByteSwap},
    {"bit-counts", 4, writeBitCount},
    {"bit-tricks", 4, writeBitTrick},
    {"idioms", 12, [](Author &A, unsigned) { return writeIdiom(A); }},
    {"common-subexpressions", 12, writeAgain},
    {"strings", 4, writeCharacter},
    {"freeze", 12, writeFrozen},
    {"wide-arithmetic", 4, writeWideArithmetic},
};

static Expr *writeTypedConstant(Author &A) {
  Expr *Constant = writeConstant(A, A.Types.integer(64, true));
  if (!A.Source.chance(25))
    return Constant;
  unsigned Width = A.Source.pick({32, 64});
  return A.B.cast(Constant, A.Types.integer(Width, A.Source.chance(30)));
}

static Expr *writeOperand(Author &A, unsigned Height, unsigned ForConstant) {
  Choices::Scope Whole(A.Source, "expression");
  SmallVector<unsigned, 20> Weights = {ForConstant, 20, 0};
  if (A.Now.Root)
    Weights.back() =
        A.Rules.IsAboutAccesses ? MostlyAccessesWeight : AccessWeight;
  for (const Operation &O : Operations)
    Weights.push_back(Height ? O.Weight * A.Features.emphasis(O.Feature) : 0);
  size_t Index = A.Source.weighted(Weights);
  enum { Constant, Place, Accessed, FirstOperation };
  if (Index < FirstOperation)
    return Index == Constant ? writeTypedConstant(A)
           : Index == Place  ? writePlace(A)
                             : writeAccessValue(A);
  const Operation &Chosen = Operations[Index - FirstOperation];
  A.Features.use(Chosen.Feature);
  return A.Now.remember(Chosen.Write(A, Height - 1));
}

Expr *writeExpression(Author &A, unsigned Height) {
  return writeOperand(A, Height, ConstantWeight);
}

Expr *writeCondition(Author &A) { return writeTest(A, A.Source.chance(35)); }

} // namespace bpfhunt
