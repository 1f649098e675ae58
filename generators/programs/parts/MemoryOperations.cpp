// Statements on whole objects and on pointers.

#include "generators/programs/parts/Parts.h"

#include "llvm/ADT/STLExtras.h"

namespace bpfhunt {

constexpr uint64_t LeastLargeFrame = 400;
constexpr uint64_t MaxLargeFrame = 40000;

Stmt *writeRecordCopy(Author &A) {
  const Type *T = A.Source.pick(A.Records);
  if (T->size() > MaxSmallObject)
    return writeAssignment(A);
  auto Same = [&](const Type *Other) { return Other->Plain == T; };
  Expr *To = writePlace(A, {.Accepts = Same, .Fallback = T, .Writable = true});
  Expr *From = writePlace(A, {.Accepts = Same, .Fallback = T});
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
  A.NeedsLargeStack = true;
  const Type *Element = A.Types.derive(TypeKind::Volatile, chooseInteger(A));
  uint64_t Count = A.Source.suggested([](Choices &Dice) {
    return Dice.chance(50) ? Dice.below(MaxLargeFrame) : Dice.below(2000);
  });
  Count = (LeastLargeFrame + Count % MaxLargeFrame) / Element->size();
  Variable *Frame = addLocal(A, A.Types.arrayOf(Element, Count), nullptr);
  Expr *Place = B.index(B.variable(Frame), B.literal(A.Source.below(Count)));
  observe(A, Place);
  return B.perform(B.assign(Place, writeExpression(A, 0)));
}

} // namespace bpfhunt
