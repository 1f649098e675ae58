// Single instructions of inline assembly, and barriers. They load operand
// lowering, the printing of operands and the assembler.

#include "generators/programs/parts/Assembly.h"

namespace bpfhunt {

constexpr AsmOperator Operations[] = {
    {Op::None, "="},  {Op::Add, "+="},  {Op::Sub, "-="}, {Op::And, "&="},
    {Op::Or, "|="},   {Op::Xor, "^="},  {Op::Mul, "*="}, {Op::Shl, "<<="},
    {Op::Shr, ">>="}, {Op::Shr, "s>>="}};

const AsmOperator &chooseAsmOperator(Author &A, ArrayRef<AsmOperator> Table) {
  const AsmOperator &Chosen = A.Source.pick(Table);
  return Chosen.LeastCpu <= A.Compile.Cpu ? Chosen : Table.front();
}

Stmt *asmStatement(Author &A, InlineAsm Asm, Expr *Meaning) {
  Stmt *S = A.Code.add(Stmt{.Kind = StmtKind::Asm, .Asm = std::move(Asm)});
  if (Meaning)
    S->Body = {A.B.perform(Meaning)};
  return S;
}

const Type *chooseRegisterType(Author &A) {
  return A.Types.integer(
      A.Source.chance(A.Compile.hasAlu32() ? 40 : 0) ? 32 : 64, false);
}

static std::string constraintFor(const Type *T) {
  return T->size() == 4 ? "w" : "r";
}

Expr *writeAsmOutput(Author &A, const Type *T, bool InMemory) {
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

AsmOperand writeAsmInput(Author &A, const Type *T) {
  return {constraintFor(T), A.B.cast(writeExpression(A, 0), T)};
}

AsmOperand writeAsmInputOrImmediate(Author &A, const Type *T) {
  if (A.Source.chance(40))
    return {"i", writeConstant(A, A.Types.intType())};
  return writeAsmInput(A, T);
}

static Stmt *writeOperation(Author &A) {
  Builder &B = A.B;
  const Type *T = chooseRegisterType(A);
  const AsmOperator &I = chooseAsmOperator(A, Operations);
  Expr *Place = writeAsmOutput(A, T);
  bool Shifts = I.Operator == Op::Shl || I.Operator == Op::Shr;
  AsmOperand In = Shifts
                      ? AsmOperand{"i", B.literal(A.Source.below(T->width()))}
                      : writeAsmInputOrImmediate(A, T);
  Expr *Old = B.cast(Place, A.Types.integer(T->width(), I.isSigned()));
  Expr *Value =
      I.Operator == Op::None ? In.Value : B.binary(I.Operator, Old, In.Value);
  std::string Mode = I.Operator == Op::None ? "=" : "+";
  return asmStatement(
      A,
      {formatv("%0 {0} %1", I.Sign), {{Mode + constraintFor(T), Place}}, {In}},
      B.assign(Place, Value));
}

/// The constraint of an input that must be in the register of output 0. Users
/// forget that, and the assembler then has to refuse or to be right.
static std::string tiedConstraint(Author &A, const Type *T) {
  return A.Features.chance("untied-asm", 50) ? constraintFor(T) : "0";
}

/// A negation, byte swap or sign extension.
static Stmt *writeUnaryOperation(Author &A) {
  enum { Negate, Swap, Extend };
  Builder &B = A.B;
  size_t Which = A.Source.weighted({1, 2, A.Compile.Cpu >= 4 ? 2u : 0});
  const Type *T =
      Which == Swap ? A.Types.integer(64, false) : chooseRegisterType(A);
  Expr *Place = writeAsmOutput(A, T);
  AsmOperand In = writeAsmInput(A, T);
  std::string Operator = "-";
  Expr *Value = B.unary(Op::Negate, In.Value);
  if (Which == Extend) {
    unsigned Width = 8 << A.Source.below(T->size() == 8 ? 3 : 2);
    Operator = formatv("(s{0})", Width);
    Value = B.cast(B.cast(In.Value, A.Types.integer(Width, true)), T);
  } else {
    In.Constraint = tiedConstraint(A, T);
  }
  if (Which == Swap) {
    unsigned Width = 16 << A.Source.below(3);
    bool Always = A.Source.chance(A.Compile.Cpu >= 4 ? 50 : 0);
    StringRef Name = Always ? "bswap" : A.Compile.BigEndian ? "le" : "be";
    Operator = formatv("{0}{1} ", Name, Width);
    Value = B.unary(Op::ByteSwap,
                    B.convert(In.Value, A.Types.integer(Width, false)));
  }
  return asmStatement(
      A, {"%0 = " + Operator + "%1", {{"=" + constraintFor(T), Place}}, {In}},
      B.assign(Place, Value));
}

/// A 64-bit immediate, or a load through one that is the address of a global.
static Stmt *writeWideImmediate(Author &A) {
  Builder &B = A.B;
  const Type *Wide = A.Types.integer(64, false);
  Expr *Place = writeAsmOutput(A, Wide);
  InlineAsm Asm{"%0 = %1 ll", {{"=r", Place}}};
  Expr *Value = B.cast(writeConstant(A, Wide), Wide);
  Asm.Inputs = {{"i", Value}};
  if (A.Source.chance(50)) {
    Expr *Object = writePlace(A, {.Addressable = true, .Static = true});
    if (Object->Ty->is(TypeKind::Integer) && Object->Ty->size() <= 8) {
      Asm.Text += formatv("; %0 = *(u{0} *)(%0 + 0)", Object->Ty->width());
      Asm.Inputs = {{"i", B.addressOf(Object)}};
      Asm.Clobbers = {"memory"};
      Value = B.cast(Object, B.unsignedOf(Object->Ty));
    }
  }
  return asmStatement(A, Asm, B.assign(Place, Value));
}

/// A load or a store, through a register or a memory operand.
static Stmt *writeAccess(Author &A) {
  Builder &B = A.B;
  const Type *Wide = A.Types.integer(64, false);
  unsigned Width = A.Source.pick({64, 32, 16, 8});
  const Type *Unit = A.Types.integer(Width, false);
  Expr *Object = writeAsmOutput(A, Unit, /*InMemory=*/true);
  // Every address of BPF takes an offset, so "o" asks no more than "m".
  std::string Constraint = A.Source.pick({"r", "r", "m", "m", "m", "o"});
  bool InRegister = Constraint == "r";
  AsmOperand Memory = {Constraint, InRegister ? B.addressOf(Object) : Object};
  std::string Access =
      formatv("*(u{0} *){1}", Width, InRegister ? "(%1 + 0)" : "%1");
  if (A.Source.chance(50)) {
    Expr *Place = writeAsmOutput(A, Wide);
    return asmStatement(
        A, {"%0 = " + Access, {{"=r", Place}}, {Memory}, {"memory"}},
        B.assign(Place, B.cast(Object, Unit)));
  }
  AsmOperand In = writeAsmInput(A, Wide);
  if (InRegister)
    return asmStatement(A, {Access + " = %0", {}, {In, Memory}, {"memory"}},
                        B.assign(Object, In.Value));
  return asmStatement(
      A,
      {formatv("*(u{0} *)%0 = %1", Width), {{"=" + Constraint, Object}}, {In}},
      B.assign(Object, In.Value));
}

/// An atomic update that gives the old value.
static Stmt *writeFetch(Author &A) {
  constexpr AsmOperator Updates[] = {
      {Op::Add, "add"}, {Op::And, "and"}, {Op::Or, "or"}, {Op::Xor, "xor"}};
  Builder &B = A.B;
  const Type *T = chooseRegisterType(A);
  const AsmOperator &I = A.Source.pick(Updates);
  Expr *Object = writeAsmOutput(A, T, /*InMemory=*/true);
  AsmOperand In = writeAsmInput(A, T);
  In.Constraint = tiedConstraint(A, T);
  Variable *Old = addLocal(A, T, B.literal(0));
  observe(A, B.variable(Old));
  Stmt *S = asmStatement(A,
                         {formatv("%0 = atomic_fetch_{0}((u{1} *)(%2 + 0), %1)",
                                  I.Sign, T->width()),
                          {{"=" + constraintFor(T), B.variable(Old)}},
                          {In, {"r", B.addressOf(Object)}},
                          {"memory"}},
                         B.assign(B.variable(Old), Object));
  S->Body.push_back(B.perform(B.assign(Object, In.Value, I.Operator)));
  return S;
}

static Stmt *writeClobber(Author &A) {
  std::string Register = "r" + std::to_string(A.Source.below(10));
  return asmStatement(A, {Register + " = 77", {}, {}, {Register}});
}

static bool assemblesFetches(const Author &A) {
  return A.Compile.Cpu >= 3 && A.Supported.has(Capability::CpuV4);
}

constexpr Form Instructions[] = {
    {"", 5, writeOperation},     {"", 4, writeAccess},
    {"", 2, writeClobber},       {"", 2, writeUnaryOperation},
    {"", 3, writeWideImmediate}, {"", 2, writeFetch, assemblesFetches}};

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
  // It reads the place, so the evaluator has to see that it may.
  return asmStatement(A, {.Outputs = {{"+r", Place}}}, Place);
}

} // namespace bpfhunt
