#include "generators/programs/nesting/Constructs.h"

namespace bpfhunt {

static Stmt *hole(Author &A) { return A.B.statement(StmtKind::Hole); }

/// The hole, perhaps with an assignment before or after it.
static Block writeAroundHole(Author &A) {
  switch (A.Source.below(3)) {
  case 0:
    return {hole(A)};
  case 1:
    return {writeAssignment(A), hole(A)};
  default:
    return {hole(A), writeAssignment(A)};
  }
}

static Stmt *nest(Author &A, Stmt *Wrapper) {
  Stmt *Nest =
      A.B.statement(StmtKind::Nest, nullptr, {Wrapper}, {writeAssignment(A)});
  Nest->Number = A.Out.Depth;
  return Nest;
}

Stmt *nestBlocks(Author &A) {
  return nest(A, A.B.statement(StmtKind::Scope, nullptr, writeAroundHole(A)));
}

Stmt *nestIfs(Author &A) {
  Expr *Condition = writeCondition(A);
  return nest(A, A.B.statement(StmtKind::If, Condition, writeAroundHole(A)));
}

Stmt *nestElseIfs(Author &A) {
  Expr *Condition = writeCondition(A);
  return nest(A, A.B.statement(StmtKind::If, Condition, {writeAssignment(A)},
                               {hole(A)}));
}

/// Each loop runs at most once, or the trips would multiply.
Stmt *nestLoops(Author &A) {
  Builder &B = A.B;
  StmtKind Kind =
      A.Source.pick({StmtKind::DoWhile, StmtKind::While, StmtKind::For});
  Stmt *Loop = B.statement(Kind, B.literal(0), writeAroundHole(A));
  if (Kind == StmtKind::While) {
    Loop->Value = writeCondition(A);
    Loop->Body.push_back(B.statement(StmtKind::Break));
  } else if (Kind == StmtKind::For) {
    // The evaluator gives all levels one counter, which is as good: each level
    // leaves it at 1 or more.
    Variable *I = A.Code.add(Variable{"i", A.Types.intType(),
                                      Variable::Storage::Local, B.literal(0)});
    Loop->Counter = I;
    Loop->Value = B.binary(Op::Lt, B.variable(I), B.literal(1));
    Loop->Advance = B.assign(B.variable(I), B.literal(1), Op::Add);
  }
  return nest(A, Loop);
}

Stmt *nestSwitches(Author &A) {
  Builder &B = A.B;
  Expr *Subject = writeExpression(A, 0);
  Block Body = {B.statement(StmtKind::Case), writeAssignment(A)};
  if (A.Source.chance(50))
    Body.push_back(B.statement(StmtKind::Break));
  Body.push_back(B.statement(StmtKind::Default));
  Body.push_back(hole(A));
  return nest(A, B.statement(StmtKind::Switch,
                             B.convert(Subject, B.promoted(Subject)), Body));
}

Stmt *nestSequence(Author &A) {
  Stmt *Each = writeAssignment(A);
  if (A.Source.chance(30))
    Each = A.B.statement(StmtKind::If, writeCondition(A), {Each});
  Stmt *Sequence = A.B.statement(StmtKind::Sequence, nullptr, {Each});
  Sequence->Number = A.Out.Depth;
  return Sequence;
}

} // namespace bpfhunt
