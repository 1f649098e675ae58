// Statements on whole objects and on pointers.

#include "generators/choices/Limits.h"
#include "generators/programs/parts/Parts.h"

#include "llvm/ADT/STLExtras.h"

namespace bpfhunt {

constexpr uint64_t LeastLargeFrame = 256;

Stmt *writeRecordCopy(Author &A) {
  const Type *T = A.Source.pick(A.Records);
  if (T->size() > MaxSmallObject)
    return writeAssignment(A);
  Expr *To = writeRecord(A, T, {.Writable = true});
  Expr *From = writeRecord(A, T);
  observe(A, To);
  return A.B.perform(A.B.assign(To, From));
}

static bool isIntegerArray(const Type *T) {
  return T->is(TypeKind::Array) && T->element()->Kind == TypeKind::Integer;
}

namespace {

/// Some of an array's elements.
struct Slice {
  Expr *First;
  uint64_t Bytes;
};

} // namespace

static Slice writeSlice(Author &A, const Type *Element = nullptr) {
  auto Accepts = [&](const Type *T) {
    return isIntegerArray(T) && (!Element || T->element() == Element);
  };
  const Type *Fallback =
      A.Types.arrayOf(Element ? Element : chooseInteger(A), 8);
  Expr *Array = writePlace(
      A, {.Accepts = Accepts, .Fallback = Fallback, .Addressable = true});
  uint64_t Start = A.Source.below(*Array->Ty->Count);
  Expr *First = A.B.index(Array, A.B.literal(Start));
  uint64_t Bytes = (*Array->Ty->Count - Start) * First->Ty->size();
  return {First, std::min(Bytes, MaxSmallObject)};
}

Stmt *writeMemoryBuiltin(Author &A) {
  Builder &B = A.B;
  Slice To = writeSlice(A);
  const Type *Element = To.First->Ty;
  Expr Operation{ExprKind::Fill,
                 A.Types.pointerTo(A.Types.voidType()),
                 {B.addressOf(To.First)}};
  // Only whole elements of one type are the same in both byte orders.
  bool Bytewise = A.Features.chance("byte-order", 50);
  uint64_t Unit = Bytewise ? 1 : Element->size();
  if (A.Source.chance(60)) {
    Slice From = writeSlice(A, Bytewise ? nullptr : Element);
    Operation.Kind = ExprKind::Copy;
    Operation.Text = "memmove";
    Operation.Operands.push_back(B.addressOf(From.First));
    To.Bytes = std::min(To.Bytes, From.Bytes);
  } else {
    Operation.Operands.push_back(
        B.convert(writeExpression(A, 0), A.Types.intType()));
  }
  Operation.Value = Unit * A.Source.between(1, To.Bytes / Unit);

  Expr *Last = B.clone(To.First);
  Last->Operands[1]->Value += (Operation.Value - 1) / Element->size();
  observe(A, Last);
  observe(A, To.First, 40);
  return B.perform(A.Code.add(std::move(Operation)));
}

/// A copy or a fill of about as many stores as the backend makes in line.
Stmt *writeLongCopy(Author &A) {
  Builder &B = A.B;
  const Type *Element = chooseInteger(A);
  uint64_t Count = nearLimit(A.Source, InlineStoreBits, /*Slack=*/64);
  // Arrays of two lengths are two variables.
  auto At = [&](uint64_t Length, uint64_t Index) {
    return B.index(B.variable(spareGlobal(A, A.Types.arrayOf(Element, Length))),
                   B.literal(Index));
  };
  Expr *Any = writeExpression(A, 0);
  Expr Operation{.Kind = ExprKind::Fill,
                 .Ty = B.voidPointer(),
                 .Operands = {B.addressOf(At(Count, 0)),
                              B.convert(Any, A.Types.intType())},
                 .Value = Count * Element->size()};
  Block Steps;
  if (A.Source.chance(60)) {
    Steps.push_back(B.perform(B.assign(At(Count + 1, Count), Any)));
    Operation.Kind = ExprKind::Copy;
    Operation.Text = "memcpy";
    Operation.Operands[1] = B.addressOf(At(Count + 1, 1));
  }
  Steps.push_back(B.perform(A.Code.add(std::move(Operation))));
  observe(A, At(Count, Count - 1));
  observe(A, At(Count, 0), 40);
  return B.statement(StmtKind::Scope, nullptr, Steps);
}

/// A loop whose counter points into an array, often one on the stack.
Stmt *writePointerLoop(Author &A) {
  Builder &B = A.B;
  auto [First, Bytes] = writeSlice(A);
  const Type *Pointer = A.Types.pointerTo(First->Ty);
  const Type *Word = A.Types.integer(64, false);
  // The ends are computed once, so that the loop cannot change them.
  Variable *Start = addLocal(A, Pointer, nullptr),
           *End = addLocal(A, Pointer, nullptr);
  Expr *Length = B.literal(Bytes / First->Ty->size());
  if (A.Source.chance(70))
    Length = B.binary(Op::Rem, B.cast(writeExpression(A, 0), Word),
                      B.constant(Word, Length->Value + 1));
  bool Down = A.Source.chance(40);
  Stmt *Loop = B.statement(StmtKind::For);
  Loop->Counter = A.Code.add(Variable("at", Pointer, Variable::Storage::Local,
                                      B.variable(Down ? End : Start)));
  auto At = [&] { return B.variable(Loop->Counter); };
  Op Test = A.Source.chance(50) ? Op::Ne : Down ? Op::Gt : Op::Lt;
  Loop->Value = B.binary(Test, At(), B.variable(Down ? Start : End));
  Loop->Advance = B.assign(At(), B.offset(At(), B.literal(Down ? -1 : 1)));
  Loop->Rolled = A.Features.chance("rolled-loops", 70);

  Variable *Sum = addLocal(A, Word, B.literal(0));
  observe(A, B.variable(Sum));
  auto Element = [&] { return B.index(At(), B.literal(Down ? -1 : 0)); };
  Expr *Earlier = B.binary(Op::Mul, B.variable(Sum), B.literal(3));
  Loop->Body = {B.perform(
      B.assign(B.variable(Sum), B.binary(Op::Add, Earlier, Element())))};
  if (A.Source.chance(40)) {
    Loop->Body.push_back(B.perform(B.assign(Element(), B.variable(Sum))));
    observe(A, First);
  }
  return B.statement(
      StmtKind::Scope, nullptr,
      {B.perform(B.assign(B.variable(Start), B.addressOf(First))),
       B.perform(
           B.assign(B.variable(End), B.offset(B.variable(Start), Length))),
       Loop});
}

Stmt *writePointerAssignment(Author &A) {
  auto IsPlainPointer = [](const Type *T) {
    return T->is(TypeKind::Pointer) && !T->element()->isSugar();
  };
  auto HoldsOne = [&](Variable *V) {
    const Type *T = V->Ty->is(TypeKind::Array) ? V->Ty->element() : V->Ty;
    return V->Extent == 1 && !hasQualifier(T, TypeKind::Const) &&
           IsPlainPointer(T);
  };
  if (llvm::none_of(A.Now.Scope, HoldsOne))
    return writeAssignment(A);
  Expr *Pointer = writePlace(A, {.Accepts = IsPlainPointer, .Writable = true});
  // A global outlives every local.
  bool Static = !rootOf(Pointer)->isAutomatic();
  const Type *Element = Pointer->Ty->element();
  Expr *Address = writeAddress(A, Element, Static);
  if (A.Source.chance(50)) {
    Expr *Condition = writeCondition(A);
    Address =
        A.B.conditional(Condition, Address, writeAddress(A, Element, Static));
  }
  observe(A, Pointer);
  return A.B.perform(A.B.assign(Pointer, Address));
}

Stmt *writeOverflowCheck(Author &A) {
  auto Accepts = [](const Type *T) {
    return T->is(TypeKind::Integer) && T->size() <= 8;
  };
  Expr *Place = writePlace(A, {.Accepts = Accepts, .Addressable = true});
  const Type *T = Place->Ty;
  observe(A, Place);
  // Checking a 64-bit product needs 128-bit multiplication.
  size_t Which = A.Features.choose(
      {{"", 1}, {"", 1}, {T->size() < 8 ? "" : "wide-arithmetic", 1}});
  constexpr Op Operators[] = {Op::Add, Op::Sub, Op::Mul};
  constexpr const char *Names[] = {"add", "sub", "mul"};
  Expr *Left = A.B.cast(writeExpression(A, 0), T);
  Expr *Right = A.B.cast(writeExpression(A, 0), T);
  return writeUseOf(
      A, A.Code.add(Expr{.Kind = ExprKind::Overflow,
                         .Ty = A.Types.boolType(),
                         .Operands = {Left, Right, A.B.addressOf(Place)},
                         .Operator = Operators[Which],
                         .Text = formatv("__builtin_{0}_overflow($0, $1, $2)",
                                         Names[Which])}));
}

/// The first statement of a function, so that nothing reads what it has not
/// written: BPF cannot clear so much.
Stmt *writeLargeFrame(Author &A) {
  Builder &B = A.B;
  const Type *Element = A.Types.derive(TypeKind::Volatile, chooseInteger(A));
  uint64_t Bytes =
      nearLimit(A.Source, {StackBits, OffsetBits, OffsetBits}, /*Slack=*/128);
  // Around 512 bytes and without the option, it must be refused or right.
  A.NeedsLargeStack |= Bytes > 2 * (1 << StackBits);
  uint64_t Count = std::max(Bytes, LeastLargeFrame) / Element->size();
  Variable *Frame = addLocal(A, A.Types.arrayOf(Element, Count), nullptr);
  Expr *Place =
      B.index(B.variable(Frame), B.literal(A.Source.magnitude(0, Count - 1)));
  observe(A, Place);
  return B.perform(B.assign(Place, writeExpression(A, 0)));
}

} // namespace bpfhunt
