// Integers: the arithmetic of the exec family on what a point can read, and the
// places where results go.

#include "generators/loadable/Constructs.h"
#include "generators/model/Repair.h"
#include "generators/programs/parts/Parts.h"

namespace bpfhunt::loadable {

static Variable *total(Writer &W) {
  return W.sharedGlobal("total", [&] { return W.unsignedType(8); });
}

/// \p Place, or an element of it if it is an array.
static Expr *integerIn(Writer &W, Expr *Place) {
  Place = W.B.clone(Place);
  uint64_t Count = Place->Ty->Plain->Count.value_or(1);
  uint64_t Index = W.Source.below(Count);
  return Place->Ty->isIntegral() ? Place : W.B.index(Place, W.B.literal(Index));
}

static Expr *writeOperand(Writer &W) {
  if (W.At.Readable.empty())
    W.offer(W.B.variable(total(W)), /*IsWritable=*/false);
  return integerIn(W, pickRecent(W.Source, W.At.Readable));
}

/// An Author takes its operands from variables, so it is given one in the place
/// of each thing that can be read.
static Expr *withArithmetic(Writer &W, function_ref<Expr *()> Write) {
  std::map<const Variable *, Expr *> Meanings;
  W.A.Now = {};
  for (Expr *Place : llvm::reverse(W.At.Readable)) {
    W.A.Now.Scope.push_back(W.A.Code.add(Variable{"", Place->Ty}));
    Meanings[W.A.Now.Scope.back()] = Place;
  }
  Expr *Value = Write();
  forEachExpr(Value, [&](Expr &E) {
    if (auto Meaning = Meanings.find(E.Var); Meaning != Meanings.end())
      E = *W.B.clone(Meaning->second);
  });
  defineForAllInputs(W.A.Code, Value);
  return Value;
}

Expr *writeValue(Writer &W) {
  Choices::Scope Whole(W.Source, "value");
  unsigned Height = W.Source.weighted({10, 8, 3});
  return Height
             ? withArithmetic(W, [&] { return writeExpression(W.A, Height); })
             : writeOperand(W);
}

Expr *writeTest(Writer &W) {
  Choices::Scope Whole(W.Source, "test");
  enum { Truth, Comparison, Any };
  switch (W.Source.weighted({2, 6, 3})) {
  case Truth:
    return writeOperand(W);
  case Comparison: {
    Op Operator = W.Source.pick({Op::Eq, Op::Gt, Op::Lt, Op::Ne, Op::And});
    Expr *Left = writeValue(W);
    return W.B.binary(Operator, Left, W.B.literal(W.Source.magnitude(1, 200)));
  }
  default:
    return withArithmetic(W, [&] { return writeCondition(W.A); });
  }
}

Expr *writeSource(Writer &W) {
  Choices::Scope Whole(W.Source, "source");
  enum { Value, FromHelper, FromFunction };
  unsigned MayCall = W.At.CallDepth < 2 && W.StatementsLeft;
  switch (W.Features.choose(
      {{"", 12}, {"plain-helpers", 4}, {"subprograms", 3 * MayCall}})) {
  case Value:
    return writeValue(W);
  case FromHelper:
    return callHelper(W, W.Source.pick({Helper::Random, Helper::Time,
                                        W.may(IsTracing) ? Helper::PidTgid
                                                         : Helper::Random}));
  default:
    return writeCall(W);
  }
}

Expr *writeSink(Writer &W) {
  Choices::Scope Whole(W.Source, "sink");
  return W.Source.chance(W.At.Writable.empty() ? 0 : 60)
             ? integerIn(W, pickRecent(W.Source, W.At.Writable))
             : W.B.variable(total(W));
}

void store(Writer &W, Expr *Place, Expr *Value) {
  Op Operator =
      W.Source.pick({Op::None, Op::None, Op::Add, Op::Add, Op::Xor, Op::Or});
  // A hash, or a number that is put together from its parts.
  if (W.Features.chance("accumulators", 30)) {
    Builder &B = W.B;
    const Type *T = B.unsignedOf(B.promoted(Place));
    Expr *Old = B.cast(B.clone(Place), T);
    unsigned Bits = std::min(Value->Ty->width(), T->width() / 2);
    return W.perform(B.assign(
        Place,
        W.Source.chance(50)
            ? B.binary(Op::Or, B.binary(Op::Shl, Old, B.literal(Bits)), Value)
            : B.binary(Op::Xor, B.binary(Op::Mul, Old, B.literal(31)), Value)));
  }
  Expr *Effect = W.B.assign(Place, Value, Operator);
  defineOperation(W.A.Code, *Effect);
  W.perform(Effect);
}

void use(Writer &W, Expr *Value) {
  if (!W.Source.chance(30))
    return store(W, writeSink(W), Value);
  Variable *Local = W.declare("number", chooseInteger(W.A), Value);
  W.offer(W.B.variable(Local), /*IsWritable=*/true);
}

void writeAssignment(Writer &W) { use(W, writeSource(W)); }

void writeGlobal(Writer &W) {
  const Type *T = chooseInteger(W.A);
  if (!W.Features.chance("settings", 50))
    return W.offer(W.B.variable(W.addGlobal("count", T)), /*IsWritable=*/true,
                   /*IsShared=*/true);
  // A loader may set it, and the verifier then takes it for a constant.
  Variable *Setting = W.addGlobal(
      "setting",
      W.Types.derive(TypeKind::Const, W.Types.derive(TypeKind::Volatile, T)));
  Setting->Initial = W.B.convert(W.B.literal(W.Source.magnitude(0, 100)), T);
  W.offer(W.B.variable(Setting), /*IsWritable=*/false);
}

void writeAtomicAdd(Writer &W) {
  Expr *Place = W.Source.chance(W.At.Shared.empty() ? 0 : 80)
                    ? W.B.clone(pickRecent(W.Source, W.At.Shared))
                    : W.B.variable(total(W));
  Expr *Amount = W.B.convert(writeValue(W), Place->Ty);
  W.perform(W.A.Code.add(Expr{.Kind = ExprKind::Atomic,
                              .Ty = Place->Ty,
                              .Operands = {W.B.addressOf(Place), Amount},
                              .Operator = Op::Add,
                              .Text = "__sync_fetch_and_add($0, $1)"}));
}

} // namespace bpfhunt::loadable
