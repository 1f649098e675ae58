#include "generators/model/Repair.h"

#include "generators/model/Arithmetic.h"
#include "generators/model/Builder.h"
#include "generators/model/Evaluator.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace bpfhunt {

/// How often a function may pass its guarded labels.
constexpr unsigned Laps = 9;

/// \p E as it is written, without the conversion that its parent added.
static Expr *written(Expr *E) { return E->Implicit ? E->Operands[0] : E; }

/// The operation \p E again, on another last operand and with the same type.
static Expr *withLastOperand(Builder &B, const Expr &E, Expr *Last) {
  if (E.Kind == ExprKind::Unary)
    return B.unary(E.Operator, B.cast(Last, E.Operands[0]->Ty));
  if (E.Kind == ExprKind::Assign)
    return B.assign(E.Operands[0], Last, E.Operator);
  return B.cast(B.binary(E.Operator, written(E.Operands[0]), Last), E.Ty);
}

/// The operation \p E in unsigned arithmetic, which wraps around.
static Expr *wrapping(Builder &B, const Expr &E) {
  Expr *First = written(E.Operands.front());
  Expr *Last = written(E.Operands.back());
  if (E.Kind == ExprKind::Assign) {
    const Type *Unsigned = B.unsignedOf(E.Computed);
    if (E.Operator != Op::Shl)
      return B.assign(First, B.cast(Last, Unsigned), E.Operator);
    return B.assign(First,
                    B.binary(Op::Shl, B.cast(B.clone(First), Unsigned), Last));
  }
  // A suffix on a constant is easier on the eye than a cast.
  bool CastLast = E.Kind == ExprKind::Binary && E.Operator != Op::Shl &&
                  Last->Kind == ExprKind::Constant;
  Expr *&Widened = CastLast ? Last : First;
  Widened = B.cast(Widened, B.unsignedOf(E.Ty));
  return B.cast(E.Kind == ExprKind::Unary ? B.unary(E.Operator, First)
                                          : B.binary(E.Operator, First, Last),
                E.Ty);
}

static Expr *inRange(Builder &B, Expr *Index, uint64_t Count) {
  if (llvm::isPowerOf2_64(Count))
    return B.binary(Op::And, Index, B.literal(Count - 1));
  const Type *Unsigned = B.unsignedOf(B.promoted(Index));
  if (Unsigned->size() > 8) {
    Index = B.cast(Index, B.literal(~uint64_t(0))->Ty);
    Unsigned = Index->Ty;
  }
  return B.binary(Op::Rem, Index, B.constant(Unsigned, Count));
}

/// Makes \p Label return once the function has used up its laps.
static void limitLaps(Program &P, Function &F, Stmt &Label) {
  Builder B(P);
  if (F.Locals.empty() || F.Locals.back()->Name != "laps")
    F.Locals.push_back(P.add(Variable{"laps", P.Types.intType(),
                                      Variable::Storage::Local, B.literal(0)}));
  Expr *Count = B.assign(B.variable(F.Locals.back()), B.literal(1), Op::Add);
  // What the function returns at its end shows best what it has done.
  Expr *Result = nullptr;
  if (F.Body.back()->Kind == StmtKind::Return && F.Body.back()->Value)
    Result = B.clone(F.Body.back()->Value);
  else if (F.Result->isIntegral())
    Result = B.convert(B.literal(0), F.Result);
  Label.Body.push_back(B.statement(StmtKind::If,
                                   B.binary(Op::Gt, Count, B.literal(Laps)),
                                   {B.statement(StmtKind::Return, Result)}));
}

/// Whether the fault could be mended. An operation is mended for every input,
/// so repairs come to an end.
static bool repair(Program &P, const Evaluation &Run) {
  Builder B(P);
  Expr *E = Run.Culprit;
  switch (Run.Failure) {
  case Fault::Overflow:
    *E = *wrapping(B, *E);
    return true;
  case Fault::ShiftAmount: {
    unsigned Width = (E->Computed ? E->Computed : E->Ty)->width();
    *E = *withLastOperand(B, *E, inRange(B, written(E->Operands[1]), Width));
    return true;
  }
  case Fault::BadOperand:
    *E = *withLastOperand(
        B, *E, B.binary(Op::Or, written(E->Operands.back()), B.literal(1)));
    return true;
  case Fault::BadIndex:
    E->Operands[1] = inRange(B, written(E->Operands[1]), E->Value);
    return true;
  case Fault::Looping:
    if (!Run.Label->Body.empty())
      return false;
    limitLaps(P, *Run.Within, *Run.Label);
    return true;
  default:
    return false;
  }
}

/// The magnitude of \p E is at most two to this power.
static unsigned magnitudeBits(const Expr *E) {
  if (E->Kind == ExprKind::Constant)
    return llvm::bit_width(
        uint64_t(SignedWord(E->Value) < 0 ? -E->Value : E->Value));
  if (isComparison(E->Operator))
    return 1;
  bool Widens = E->Kind == ExprKind::Cast && E->Operands[0]->Ty->isIntegral() &&
                E->Operands[0]->Ty->width() < E->Ty->width() &&
                (E->Ty->isSigned() || !E->Operands[0]->Ty->isSigned());
  return Widens ? magnitudeBits(E->Operands[0]) : E->Ty->width();
}

static bool mayOverflow(const Expr &E) {
  const Type *T = E.Computed ? E.Computed : E.Ty;
  if (!T->isSigned() ||
      !llvm::is_contained({Op::Add, Op::Sub, Op::Mul, Op::Shl, Op::Negate},
                          E.Operator) ||
      !E.Operands.front()->Ty->isIntegral())
    return false;
  unsigned Left = magnitudeBits(E.Operands.front());
  unsigned Right = magnitudeBits(E.Operands.back());
  unsigned Bits =
      E.Operator == Op::Mul ? Left + Right : std::max(Left, Right) + 1;
  return E.Operator == Op::Shl || Bits >= T->width() - 1;
}

void defineOperation(Program &P, Expr &E) {
  if (E.Operator == Op::None)
    return;
  const Expr *Last = written(E.Operands.back());
  bool IsConstant = Last->Kind == ExprKind::Constant;
  if ((E.Operator == Op::Shl || E.Operator == Op::Shr) &&
      !(IsConstant && Last->Value < (E.Computed ? E.Computed : E.Ty)->width()))
    repair(P, {Fault::ShiftAmount, &E});
  if ((E.Operator == Op::Div || E.Operator == Op::Rem) &&
      !(IsConstant && Last->Value))
    repair(P, {Fault::BadOperand, &E});
  if (mayOverflow(E))
    repair(P, {Fault::Overflow, &E});
}

void defineForAllInputs(Program &P, Expr *Root) {
  for (Expr *Operand : Root->Operands)
    defineForAllInputs(P, Operand);
  defineOperation(P, *Root);
}

/// Drops the elements behind pointers that the call does not reach.
static void trimMemory(const Program &P, Call &C, ArrayRef<uint64_t> Reached,
                       bool BigEndian) {
  const Function *F = P.function(C.Function);
  for (auto [A, V, Bytes] :
       llvm::zip_equal(C.Arguments, F->Parameters, Reached)) {
    // The host has the other byte order, and may index elsewhere.
    if (A.Kind == Argument::Form::Integer || (BigEndian && V->Extent))
      continue;
    uint64_t Element = std::max<uint64_t>(V->Ty->element()->size(), 1);
    A.Memory.resize(std::min<uint64_t>(
        A.Memory.size(), llvm::alignTo(std::max<uint64_t>(Bytes, 1), Element)));
  }
}

std::vector<Call> settleCalls(Program &P, std::vector<Call> Calls,
                              bool BigEndian) {
  // A repair can change what an earlier call does, so all are run again.
  std::vector<Call> Settled;
  for (bool Changed = true; Changed;) {
    Changed = false;
    Settled.clear();
    auto Settle = [&](const Call &C, const TargetLayout &Target) {
      Evaluation Run = evaluate(P, C, BigEndian, Target);
      for (; repair(P, Run); Changed = true)
        Run = evaluate(P, C, BigEndian, Target);
      return Run;
    };
    for (Call C : Calls) {
      Evaluation Run = Settle(C, {});
      Evaluation Elsewhere = P.Moved.Types.empty() ? Run : Settle(C, P.Moved);
      if (Run.Failure != Fault::None || Elsewhere.Failure != Fault::None)
        continue;
      C.Result = Run.Result;
      for (auto [Here, There] : llvm::zip_equal(Run.Reached, Elsewhere.Reached))
        Here = std::max(Here, There);
      trimMemory(P, C, Run.Reached, BigEndian);
      if (!llvm::is_contained(Settled, C))
        Settled.push_back(std::move(C));
    }
  }
  return Settled;
}

} // namespace bpfhunt
