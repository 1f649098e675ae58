#include "generators/programs/nesting/Constructs.h"

namespace bpfhunt {

constexpr Op ChainOperators[] = {Op::Add, Op::Xor, Op::Sub, Op::Mul,
                                 Op::Or,  Op::And, Op::Eq,  Op::Lt};

static Expr *writeLeaf(Author &A) { return writeExpression(A, 0); }

/// Repeats what \p Wrap makes of a hole, at a type that \p Beside cannot widen.
static Expr *repeatAround(Author &A, const Expr *Beside,
                          function_ref<Expr *(Expr *)> Wrap) {
  Expr *Innermost = writeLeaf(A);
  const Type *T = A.B.common(Innermost, Beside ? Beside : Innermost);
  Expr *Wrapper = A.B.cast(Wrap(A.B.hole(T)), T);
  return A.B.repeat(A.B.cast(Innermost, T), Wrapper, A.Out.Depth);
}

Expr *nestOperatorChain(Author &A) {
  Op Operator = A.Source.pick(ChainOperators);
  Expr *Right = writeLeaf(A);
  return repeatAround(
      A, Right, [&](Expr *Hole) { return A.B.binary(Operator, Hole, Right); });
}

Expr *nestRightOperands(Author &A) {
  Op Operator = A.Source.pick(ChainOperators);
  Expr *Left = writeLeaf(A);
  return repeatAround(
      A, Left, [&](Expr *Hole) { return A.B.binary(Operator, Left, Hole); });
}

Expr *nestUnaryOperators(Author &A) {
  Op Operator =
      A.Source.pick({Op::Complement, Op::Negate, Op::LogicalNot, Op::ByteSwap});
  return repeatAround(A, nullptr,
                      [&](Expr *Hole) { return A.B.unary(Operator, Hole); });
}

Expr *nestCommas(Author &A) {
  Builder &B = A.B;
  Expr *Place = writePlace(A, {.Writable = true, .Fixed = true});
  Expr *Step = B.assign(Place, B.literal(1), Op::Add);
  Expr *Hole = B.hole(Step->Ty);
  Expr *Wrapper = A.Source.chance(30) ? B.binary(Op::Comma, Step, Hole)
                                      : B.binary(Op::Comma, Hole, Step);
  return B.repeat(B.clone(Place), Wrapper, A.Out.Depth);
}

Expr *nestConditionals(Author &A) {
  size_t Position = A.Source.below(3);
  Expr *Condition = writeCondition(A);
  Expr *Other = writeLeaf(A);
  return repeatAround(A, Other, [&](Expr *Hole) {
    if (Position == 2)
      return A.B.conditional(Hole, Condition, Other);
    return Position == 0 ? A.B.conditional(Condition, Other, Hole)
                         : A.B.conditional(Condition, Hole, Other);
  });
}

Expr *nestLogicalChain(Author &A) {
  Op Operator = A.Source.pick({Op::LogicalAnd, Op::LogicalOr});
  Expr *Innermost = A.B.unary(Op::LogicalNot, writeLeaf(A));
  Expr *Wrapper =
      A.B.binary(Operator, A.B.hole(Innermost->Ty), writeCondition(A));
  return A.B.repeat(Innermost, Wrapper, A.Out.Depth);
}

Expr *nestCalls(Author &A) {
  return repeatAround(A, nullptr, [&](Expr *Hole) {
    return A.B.call(declareExtern(A, Hole->Ty, {Hole->Ty}), {Hole});
  });
}

Expr *nestSubscripts(Author &A) {
  Builder &B = A.B;
  return repeatAround(A, nullptr, [&](Expr *Hole) {
    const Type *T = A.Types.arrayOf(Hole->Ty, 4);
    Variable *Table = spareGlobal(A, T);
    Table->Initial =
        B.list(T, {B.literal(2), B.literal(0), B.literal(3), B.literal(1)});
    // The operator makes the element a value.
    return B.binary(Op::Xor, B.index(B.variable(Table), Hole), B.literal(1));
  });
}

} // namespace bpfhunt
