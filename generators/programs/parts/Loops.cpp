// Loops. Each has a counter that nothing else writes, so each ends.

#include "generators/programs/parts/Parts.h"

namespace bpfhunt {

constexpr unsigned MaxTrips = 9;
constexpr unsigned TripMask = 7;

static Block writeLoopBody(Author &A) {
  bool CouldContinue = std::exchange(A.Now.CanContinue, true);
  Block Body = writeInnerBlock(A);
  A.Now.CanContinue = CouldContinue;
  return Body;
}

/// A bound that the optimizer does not know keeps the loop rolled.
static Expr *writeBound(Author &A) {
  if (!A.Source.chance(50))
    return A.B.literal(A.Source.between(1, MaxTrips));
  Expr *Any = atMost64Bits(A, writeExpression(A, 0));
  return A.B.binary(Op::And, Any, A.B.literal(TripMask));
}

/// A test of \p Counter against a value that is hoisted out of the loop, and
/// that the backend may put back. Only one of about the counter's size makes
/// the test go both ways.
static Expr *writeGuard(Author &A, Variable *Counter) {
  Op Operator = A.Source.pick({Op::Lt, Op::Gt, Op::Le, Op::Ge, Op::Eq});
  Expr *Value = A.Features.chance("min-max", 60) ? writeMinMax(A, writeBound(A))
                : A.Source.chance(50)            ? writeBound(A)
                                                 : writeExpression(A, 1);
  const Type *T = chooseInteger(A);
  // The cast decides whether the comparison is signed only if it is wide.
  if (T->size() < 4 && A.Source.chance(70))
    T = A.Types.integer(32, false);
  return A.B.binary(Operator, A.B.variable(Counter), A.B.cast(Value, T));
}

Stmt *writeCountedLoop(Author &A) {
  Builder &B = A.B;
  std::string Name(1, 'i' + A.Now.Counters.size());
  Variable *I =
      A.Code.add(Variable{Name, chooseInteger(A), Variable::Storage::Local});
  bool Down = A.Source.chance(25);
  Expr *Bound = writeBound(A);
  I->Initial = B.convert(Down ? Bound : B.literal(0), I->Ty);

  Stmt *Loop = B.statement(StmtKind::For);
  Loop->Counter = I;
  Loop->Value = Down ? B.binary(Op::Gt, B.variable(I), B.literal(0))
                     : B.binary(Op::Lt, B.variable(I), Bound);
  Loop->Advance =
      B.assign(B.variable(I), B.literal(1), Down ? Op::Sub : Op::Add);
  // A second limit, as loops have that the kernel must see to be bounded.
  if (A.Features.chance("loop-limits", 70)) {
    Op Operator = A.Source.pick({Op::Lt, Op::Gt, Op::Le, Op::Ge, Op::Ne});
    Expr *Limit = B.binary(Operator, B.variable(I), writeExpression(A, 1));
    Loop->Value = B.binary(Op::LogicalAnd, Loop->Value, Limit);
  }
  Expr *Guard =
      A.Features.chance("loop-guards", 70) ? writeGuard(A, I) : nullptr;
  Loop->Rolled = A.Features.chance("rolled-loops", 70);
  A.Now.Counters.push_back(I);
  A.Now.Scope.push_back(I);
  Loop->Body = writeLoopBody(A);
  if (Guard)
    Loop->Body = {B.statement(StmtKind::If, Guard, std::move(Loop->Body))};
  A.Now.Scope.pop_back();
  A.Now.Counters.pop_back();
  return Loop;
}

/// Its counter belongs to the function, so a goto may enter this loop.
Stmt *writeWhileLoop(Author &A) {
  Builder &B = A.B;
  StmtKind Kind = A.Source.pick({StmtKind::While, StmtKind::DoWhile});
  Variable *Trips = addLocal(A, A.Types.intType(), B.literal(0));
  Expr *Count = B.assign(B.variable(Trips), B.literal(1), Op::Add);
  Expr *Test = B.binary(Op::Le, Count, writeBound(A));
  if (A.Source.chance(40))
    Test = B.binary(Op::LogicalAnd, Test, writeCondition(A));
  return B.statement(Kind, Test, writeLoopBody(A));
}

Stmt *writeLoopExit(Author &A) {
  StmtKind Kind = A.Source.pick({StmtKind::Break, StmtKind::Continue});
  return A.B.statement(StmtKind::If, writeCondition(A), {A.B.statement(Kind)});
}

} // namespace bpfhunt
