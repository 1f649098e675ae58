// Inline assembly, each with its meaning in C. An operand and its use in the
// meaning are one node, so that a repair changes both; the meaning itself is
// unsigned and needs none.

#include "generators/programs/parts/Parts.h"

namespace bpfhunt {
namespace {

struct Instruction {
  Op Operator;
  const char *Sign;
};

constexpr Instruction Operations[] = {
    {Op::None, "="}, {Op::Add, "+="},  {Op::Sub, "-="},
    {Op::And, "&="}, {Op::Or, "|="},   {Op::Xor, "^="},
    {Op::Mul, "*="}, {Op::Shl, "<<="}, {Op::Shr, ">>="}};
constexpr Instruction Comparisons[] = {
    {Op::Eq, "=="}, {Op::Ne, "!="}, {Op::Gt, ">"}, {Op::Ge, ">="}};

/// A conditional jump reaches 32,767 instructions.
constexpr uint64_t BranchReach = 32767;

} // namespace

static Stmt *asmStatement(Author &A, InlineAsm Asm, Expr *Meaning = nullptr) {
  Stmt *S = A.Code.add(Stmt{.Kind = StmtKind::Asm, .Asm = std::move(Asm)});
  if (Meaning)
    S->Body = {A.B.perform(Meaning)};
  return S;
}

static const Type *chooseRegisterType(Author &A) {
  return A.Types.integer(
      A.Source.chance(A.Compile.hasAlu32() ? 40 : 0) ? 32 : 64, false);
}

static std::string constraintFor(const Type *T) {
  return T->size() == 4 ? "w" : "r";
}

/// An observed integer as wide as \p T.
static Expr *writeOutput(Author &A, const Type *T, bool InMemory = false) {
  auto Accepts = [&](const Type *Other) {
    return Other->is(TypeKind::Integer) && Other->size() == T->size() &&
           !(T->size() < 4 && Other->isSigned());
  };
  Expr *Place = writePlace(A, {.Accepts = Accepts,
                               .Fallback = T,
                               .Writable = true,
                               .Aligned = true,
                               .Addressable = InMemory,
                               .Fixed = true});
  observe(A, Place);
  return Place;
}

static AsmOperand writeInput(Author &A, const Type *T) {
  return {constraintFor(T), A.B.cast(writeExpression(A, 0), T)};
}

static AsmOperand writeInputOrImmediate(Author &A, const Type *T) {
  if (A.Source.chance(40))
    return {"i", writeConstant(A, A.Types.intType())};
  return writeInput(A, T);
}

static Stmt *writeOperation(Author &A) {
  Builder &B = A.B;
  const Type *T = chooseRegisterType(A);
  const Instruction &I = A.Source.pick(Operations);
  Expr *Place = writeOutput(A, T);
  bool Shifts = I.Operator == Op::Shl || I.Operator == Op::Shr;
  AsmOperand In = Shifts
                      ? AsmOperand{"i", B.literal(A.Source.below(T->width()))}
                      : writeInputOrImmediate(A, T);
  Expr *Value = I.Operator == Op::None
                    ? In.Value
                    : B.binary(I.Operator, B.cast(Place, T), In.Value);
  std::string Mode = I.Operator == Op::None ? "=" : "+";
  return asmStatement(
      A,
      {formatv("%0 {0} %1", I.Sign), {{Mode + constraintFor(T), Place}}, {In}},
      B.assign(Place, Value));
}

/// A load or a store, through a register or an "m" operand.
static Stmt *writeAccess(Author &A) {
  Builder &B = A.B;
  const Type *Wide = A.Types.integer(64, false);
  unsigned Width = A.Source.pick({64, 32, 16, 8});
  const Type *Unit = A.Types.integer(Width, false);
  Expr *Object = writeOutput(A, Unit, /*InMemory=*/true);
  bool ByConstraint = A.Source.chance(50);
  AsmOperand Memory = {ByConstraint ? "m" : "r",
                       ByConstraint ? Object : B.addressOf(Object)};
  std::string Access =
      formatv("*(u{0} *){1}", Width, ByConstraint ? "%1" : "(%1 + 0)");
  if (A.Source.chance(50)) {
    Expr *Place = writeOutput(A, Wide);
    return asmStatement(
        A, {"%0 = " + Access, {{"=r", Place}}, {Memory}, {"memory"}},
        B.assign(Place, B.cast(Object, Unit)));
  }
  AsmOperand In = writeInput(A, Wide);
  if (!ByConstraint)
    return asmStatement(A, {Access + " = %0", {}, {In, Memory}, {"memory"}},
                        B.assign(Object, In.Value));
  return asmStatement(
      A, {formatv("*(u{0} *)%0 = %1", Width), {{"=m", Object}}, {In}},
      B.assign(Object, In.Value));
}

static Stmt *writeClobber(Author &A) {
  std::string Register = "r" + std::to_string(A.Source.below(10));
  return asmStatement(A, {Register + " = 77", {}, {}, {Register}});
}

constexpr Form Instructions[] = {
    {"", 6, writeOperation}, {"", 3, writeAccess}, {"", 2, writeClobber}};

Stmt *writeAsmInstruction(Author &A) { return writeOneOf(A, Instructions); }

Stmt *writeMemoryBarrier(Author &A) {
  return asmStatement(A, {.Clobbers = {"memory"}});
}

Stmt *writeValueBarrier(Author &A) {
  auto Accepts = [](const Type *T) {
    return T->is(TypeKind::Integer) && T->size() <= 8;
  };
  Expr *Place = writePlace(
      A,
      {.Accepts = Accepts, .Writable = true, .Aligned = true, .Fixed = true});
  return asmStatement(A, {.Outputs = {{"+r", Place}}});
}

Stmt *writeAsmGoto(Author &A) {
  Builder &B = A.B;
  unsigned Label = chooseLabel(A);
  Stmt *S = asmStatement(A, {.Labels = {Label}});
  if (!A.Source.chance(85))
    return S;
  const Type *T =
      A.Compile.Cpu >= 3 ? chooseRegisterType(A) : A.Types.integer(64, false);
  const Instruction &I = A.Source.pick(Comparisons);
  AsmOperand Left = writeInput(A, T), Right = writeInputOrImmediate(A, T);
  S->Asm.Inputs = {Left, Right};
  S->Asm.Text = formatv("if %0 {0} %1 goto %l2", I.Sign);
  S->Body = {B.statement(StmtKind::If,
                         B.binary(I.Operator, Left.Value, Right.Value),
                         {B.labelled(StmtKind::Goto, Label)})};
  return S;
}

/// A branch over about as many instructions as its offset can count. Before v4
/// that must be refused or right. On v4 it becomes a gotol, for which LLVM has
/// to see each instruction.
Stmt *writeFarBranch(Author &A) {
  Builder &B = A.B;
  Expr *Condition = writeCondition(A);
  uint64_t Count = A.Source.suggested([](Choices &Dice) {
    return BranchReach + Dice.pick({-8, -2, -1, 0, 1, 2, 300});
  }) % (2 * BranchReach);
  const Type *T = A.Types.integer(64, false);
  if (A.Compile.Cpu < 4) {
    Expr *Place = writeOutput(A, T);
    InlineAsm Asm{formatv(".rept {0}\\n%0 += 1\\n.endr", Count),
                  {{"+r", Place}}};
    Expr *Meaning = B.assign(Place, B.constant(T, Count), Op::Add);
    return B.statement(StmtKind::If, Condition,
                       {asmStatement(A, Asm, Meaning)});
  }
  Expr *Place =
      B.variable(spareGlobal(A, A.Types.derive(TypeKind::Volatile, T)));
  observe(A, Place);
  Stmt *Filler =
      B.statement(StmtKind::Sequence, nullptr,
                  {B.perform(B.assign(Place, B.literal(1), Op::Add))});
  Filler->Number = Count / 3;
  A.Out.Depth = Filler->Number;
  return B.statement(StmtKind::If, Condition, {Filler});
}

} // namespace bpfhunt
