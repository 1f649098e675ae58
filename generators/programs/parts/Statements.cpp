// The table of statements, and the plainest of them.

#include "generators/programs/accesses/Accesses.h"

#include "llvm/ADT/STLExtras.h"

namespace bpfhunt {

constexpr unsigned AverageStatements = 4;
constexpr unsigned MaxStatements = 10;
constexpr unsigned AverageInnerStatements = 2;
constexpr unsigned MaxInnerStatements = 4;
constexpr unsigned MaxLevel = 3;

static Op chooseCompoundOperator(Author &A, const Type *T) {
  // BPF cannot multiply, divide or shift 128 bits by a variable amount.
  auto Narrow = [&](unsigned Weight) { return T->size() <= 8 ? Weight : 0; };
  enum { Plain, Product, Shift, Division };
  switch (A.Features.choose({{"", 5},
                             {"", Narrow(1)},
                             {"shifts", Narrow(2)},
                             {"division", Narrow(2)}})) {
  case Plain:
    return A.Source.pick({Op::Add, Op::Sub, Op::Xor, Op::And, Op::Or});
  case Product:
    return Op::Mul;
  case Shift:
    return A.Source.pick({Op::Shr, Op::Shl});
  default:
    return A.Source.pick({Op::Div, Op::Rem});
  }
}

Stmt *writeAssignment(Author &A) {
  Expr *Place = writePlace(A, {.Writable = true});
  observe(A, Place);
  if (!A.Source.chance(45))
    return A.B.perform(A.B.assign(Place, writeExpression(A)));
  Op Operator = chooseCompoundOperator(A, Place->Ty);
  Expr *Right = writeRightOperand(A, Operator, Place, 1);
  return A.B.perform(A.B.assign(Place, Right, Operator));
}

static Stmt *writeIf(Author &A) {
  Stmt *If = A.B.statement(StmtKind::If, writeCondition(A));
  If->Body = writeInnerBlock(A);
  if (A.Source.chance(40))
    If->Else = writeInnerBlock(A);
  return If;
}

static Stmt *returning(Author &A, Expr *Value) {
  return A.B.statement(StmtKind::Return, A.B.convert(Value, A.Now.F->Result));
}

Stmt *writeReturn(Author &A) {
  if (A.Now.F->Result->isRecord())
    return returning(A, writeRecord(A, A.Now.F->Result));
  Expr *Value = writeExpression(A, 1);
  return A.Now.F->Result->isIntegral() ? returning(A, Value)
                                       : A.B.statement(StmtKind::Return);
}

static Stmt *writeEarlyReturn(Author &A) {
  Expr *Condition = writeCondition(A);
  return A.B.statement(StmtKind::If, Condition, {writeReturn(A)});
}

Stmt *writeUseOf(Author &A, Expr *Effect) {
  enum { Dropped, Returned, Stored, Tested };
  if (Effect->Ty->isRecord() && A.Source.chance(90)) {
    Expr *Place = writeRecord(A, Effect->Ty, {.Writable = true, .Fixed = true});
    // Each register that it comes back in has members of its own.
    observe(A, Place);
    observe(A, Place);
    return A.B.perform(A.B.assign(Place, Effect));
  }
  if (!Effect->Ty->isIntegral())
    return A.B.perform(Effect);
  bool MayReturn = A.Now.F->Result->isIntegral();
  switch (
      A.Source.weighted({5, MayReturn, 12, A.Now.Level < MaxLevel ? 3u : 0})) {
  case Dropped:
    return A.B.perform(Effect);
  case Returned:
    return returning(A, Effect);
  case Stored: {
    Expr *Place = writePlace(A, {.Writable = true, .Fixed = true});
    observe(A, Place);
    return A.B.perform(A.B.assign(Place, Effect));
  }
  default:
    Op Operator = A.Source.pick({Op::Eq, Op::Gt, Op::Lt, Op::And});
    Expr *Test = A.B.binary(Operator, Effect, writeConstant(A, Effect->Ty));
    return A.B.statement(StmtKind::If, Test, writeInnerBlock(A));
  }
}

static bool mayNest(const Author &A) { return A.Now.Level < MaxLevel; }
static bool inLoop(const Author &A) { return A.Now.CanContinue; }
static bool mayLabel(const Author &A) { return A.Now.Counters.empty(); }
static bool hasCallee(const Author &A) { return !A.Callable.empty(); }
static bool hasRecords(const Author &A) { return !A.Records.empty(); }
static bool isOutermost(const Author &A) { return A.Now.Level == 0; }

constexpr Form ControlFlow[] = {
    {"", 10, writeIf, mayNest},
    {"early-return", 4, writeEarlyReturn},
    {"for-loops", 7, writeCountedLoop, mayNest},
    {"while-loops", 4, writeWhileLoop, mayNest},
    {"", 4, writeLoopExit, inLoop},
    {"switch", 5, writeSwitch, mayNest},
    {"goto", 5, writeConditionalJump},
    {"goto", 5, writeLabel, mayLabel},
};

constexpr Form Plain = {"", 40, writeAssignment};

constexpr Form Others[] = {
    {"label-values", 5, writeLabelValue},
    {"local-calls", 25, writeLocalCall, hasCallee},
    {"extern-calls", 9, writeExternCall},
    {"noreturn", 6, writeStop},
    {"struct-copies", 10, writeRecordCopy, hasRecords},
    {"memory-builtins", 7, writeMemoryBuiltin},
    {"long-copies", 7, writeLongCopy},
    {"pointer-loops", 7, writePointerLoop},
    {"pointers", 4, writePointerAssignment},
    {"overflow-builtins", 7, writeOverflowCheck},
    {"atomics", 20, writeAtomicUpdate},
    {"atomic-load-store", 12, writeAtomicAccess},
    {"barriers", 3, writeMemoryBarrier},
    {"barriers", 6, writeValueBarrier},
    {"inline-asm", 12, writeAsmInstruction},
    {"far-branch", 10, writeFarBranch, isOutermost},
    {"library-idioms", 12, writeLibraryIdiom},
    {"core-accesses", 25, writeAccessStatement},
    {"map-definitions", 8, writeMapUse},
};

Stmt *writeStatement(Author &A) {
  static const std::vector<Form> All = [] {
    std::vector<Form> Table = {Plain};
    llvm::append_range(Table, llvm::concat<const Form>(ControlFlow, Others));
    return Table;
  }();
  Choices::Scope Whole(A.Source, "statement");
  return writeOneOf(A, All);
}

Stmt *writeControlFlow(Author &A) {
  Choices::Scope Whole(A.Source, "control flow");
  return writeOneOf(A, ControlFlow);
}

Block writeStatements(Author &A) {
  Block Body;
  A.Source.repeat("line", 0, AverageStatements, MaxStatements,
                  [&] { Body.push_back(writeStatement(A)); });
  return Body;
}

/// `path = path * 5 + k`. Most blocks that are entered wrongly, or once too
/// often, would leave no other trace in the result.
static Stmt *writePathMark(Author &A) {
  Builder &B = A.B;
  if (!A.Now.Path) {
    A.Now.Path = addLocal(A, A.Types.integer(32, false), B.literal(0));
    A.Now.Observed.insert(A.Now.Observed.begin(), B.variable(A.Now.Path));
  }
  Expr *Earlier = B.binary(Op::Mul, B.variable(A.Now.Path), B.literal(5));
  Expr *Mark = B.literal(A.Source.between(1, 4));
  return B.perform(
      B.assign(B.variable(A.Now.Path), B.binary(Op::Add, Earlier, Mark)));
}

Block writeInnerBlock(Author &A) {
  ++A.Now.Level;
  // Deeper blocks are shorter, which keeps programs small.
  unsigned Average = A.Now.Level == 1 ? AverageInnerStatements : 1;
  Block Body;
  if (A.Features.chance("path-marks", 80))
    Body.push_back(writePathMark(A));
  A.Source.repeat("line", 1, Average, MaxInnerStatements,
                  [&] { Body.push_back(writeStatement(A)); });
  --A.Now.Level;
  return Body;
}

} // namespace bpfhunt
