// Switches, mostly dense, which become jump tables, lookup tables, bit tests or
// trees of comparisons.

#include "generators/model/Arithmetic.h"
#include "generators/programs/parts/Parts.h"

#include "llvm/ADT/STLExtras.h"

namespace bpfhunt {

constexpr unsigned AverageCases = 4;
/// BPF makes a jump table from 13 entries on.
constexpr unsigned AverageDenseCases = 18;
constexpr unsigned MaxCases = 24;
constexpr unsigned MaxRange = 20;

/// What a case does. \p Shared is a place that many cases set.
static void writeArm(Author &A, Block &Body, const Expr *Shared, bool Dense) {
  enum { FallThrough, SetShared, Return, Jump, Stop, Statement };
  size_t Kind =
      A.Source.weighted({2, 12, 3, A.Features.weight("goto", 4),
                         A.Features.weight("noreturn", 1), Dense ? 2u : 8});
  switch (Kind) {
  case FallThrough:
    return;
  case Return:
    return Body.push_back(writeReturn(A));
  case Jump:
    return Body.push_back(writeJump(A));
  case Stop:
    return Body.push_back(writeStop(A));
  case SetShared: {
    Op Operator = A.Source.pick({Op::None, Op::None, Op::Xor, Op::Add});
    Expr *Value = writeConstant(A, Shared->Ty);
    Body.push_back(A.B.perform(A.B.assign(A.B.clone(Shared), Value, Operator)));
    break;
  }
  default:
    Body.push_back(writeStatement(A));
  }
  if (A.Source.chance(75))
    Body.push_back(A.B.statement(StmtKind::Break));
}

Stmt *writeSwitch(Author &A) {
  Expr *Subject = atMost64Bits(A, writeExpression(A, A.Source.chance(30)));
  const Type *T = A.B.promoted(Subject);
  Stmt *Switch = A.B.statement(StmtKind::Switch, A.B.convert(Subject, T));
  Expr *Shared = writePlace(A, {.Writable = true, .Fixed = true});
  observe(A, Shared);
  bool Dense = A.Features.chance("dense-switch", 60);
  SignedWord Next = A.Source.chance(35) ? fit(chooseNumber(A), T) : 0;

  ++A.Now.Level;
  unsigned Average = Dense ? AverageDenseCases : AverageCases;
  A.Source.repeat("case", 1, Average, MaxCases, [&] {
    SignedWord Low = Next;
    if (A.Source.chance(Dense ? 10 : 35))
      Low += A.Source.magnitude(1, Dense ? 3 : 100);
    SignedWord High = Low;
    if (A.Features.chance("case-ranges", 25))
      High += A.Source.between(1, MaxRange);
    Next = High + 1;
    // Cases past the end of the type would wrap around onto earlier ones.
    if (fit(High, T) != Word(High))
      return;
    A.Constants.push_back(Low);
    Switch->Body.push_back(A.Code.add(
        Stmt{.Kind = StmtKind::Case, .Low = Word(Low), .High = Word(High)}));
    writeArm(A, Switch->Body, Shared, Dense);
  });
  if (A.Source.chance(60)) {
    Switch->Body.push_back(A.B.statement(StmtKind::Default));
    writeArm(A, Switch->Body, Shared, Dense);
  }
  --A.Now.Level;
  return Switch;
}

} // namespace bpfhunt
