// Inline assembly that jumps, or that is jumped over.

#include "generators/choices/Limits.h"
#include "generators/programs/parts/Assembly.h"

namespace bpfhunt {

constexpr AsmOperator Comparisons[] = {
    {Op::Eq, "=="},    {Op::Ne, "!="},     {Op::Gt, ">"},    {Op::Ge, ">="},
    {Op::Gt, "s>"},    {Op::Ge, "s>="},    {Op::Lt, "<", 2}, {Op::Le, "<=", 2},
    {Op::Lt, "s<", 2}, {Op::Le, "s<=", 2}, {Op::And, "&", 4}};

/// Real code of that length costs as much as a hundred other cases.
constexpr unsigned RealFillerPercent = 10;

Stmt *writeAsmGoto(Author &A) {
  Builder &B = A.B;
  unsigned Label = chooseLabel(A);
  Stmt *S = asmStatement(A, {.Labels = {Label}});
  if (!A.Source.chance(85))
    return S;
  const Type *T =
      A.Compile.Cpu >= 3 ? chooseRegisterType(A) : A.Types.integer(64, false);
  const AsmOperator &I = chooseAsmOperator(A, Comparisons);
  T = A.Types.integer(T->width(), I.isSigned());
  AsmOperand Left = writeAsmInput(A, T);
  AsmOperand Right = writeAsmInputOrImmediate(A, T);
  S->Asm.Inputs = {Left, Right};
  S->Asm.Text = formatv("if %0 {0} %1 goto %l2", I.Sign);
  S->Body = {B.statement(StmtKind::If,
                         B.binary(I.Operator, Left.Value, Right.Value),
                         {B.labelled(StmtKind::Goto, Label)})};
  // An output that is set on both ways out.
  if (A.Features.chance("asm-goto-outputs", 60)) {
    Variable *Copy = addLocal(A, T, B.literal(0));
    observe(A, B.variable(Copy));
    S->Asm.Outputs = {{"=&" + Left.Constraint, B.variable(Copy)}};
    S->Asm.Text = formatv("%0 = %1; if %1 {0} %2 goto %l3", I.Sign);
    S->Body.insert(S->Body.begin(),
                   B.perform(B.assign(B.variable(Copy), Left.Value)));
  }
  return S;
}

/// It jumps only once the kernel's budget for loops is spent.
Stmt *writeMayGoto(Author &A) {
  return asmStatement(A, {.Text = "may_goto %l0", .Labels = {chooseLabel(A)}});
}

/// A branch, forwards or back, over about as many instructions as its offset
/// can count. Before v4 that must be refused or right. On v4 it becomes a
/// gotol, for which LLVM has to see each instruction.
Stmt *writeFarBranch(Author &A) {
  Builder &B = A.B;
  Expr *Condition = writeCondition(A);
  uint64_t Count = nearLimit(
      A.Source, {OffsetBits, OffsetBits, OffsetBits, ShortBits}, /*Slack=*/64);
  bool Backward = A.Source.chance(40);
  auto Across = [&](Stmt *Filler) {
    if (!Backward)
      return B.statement(StmtKind::If, Condition, {Filler});
    Variable *Trips = addLocal(A, A.Types.intType(), B.literal(0));
    Expr *First =
        B.binary(Op::Lt, B.assign(B.variable(Trips), B.literal(1), Op::Add),
                 B.literal(2));
    return B.statement(StmtKind::DoWhile,
                       B.binary(Op::LogicalAnd, First, Condition), {Filler});
  };
  const Type *T = A.Types.integer(64, false);
  if (!A.Source.chance(A.Compile.Cpu >= 4 ? RealFillerPercent : 0)) {
    Expr *Place = writeAsmOutput(A, T);
    InlineAsm Asm{formatv(".rept {0}\\n%0 += 1\\n.endr", Count),
                  {{"+r", Place}}};
    Expr *Meaning = B.assign(Place, B.constant(T, Count), Op::Add);
    return Across(asmStatement(A, Asm, Meaning));
  }
  Expr *Place =
      B.variable(spareGlobal(A, A.Types.derive(TypeKind::Volatile, T)));
  observe(A, Place);
  Stmt *Filler =
      B.statement(StmtKind::Sequence, nullptr,
                  {B.perform(B.assign(Place, B.literal(1), Op::Add))});
  Filler->Number = Count / 3;
  A.Out.Depth = Filler->Number;
  return Across(Filler);
}

} // namespace bpfhunt
