// Statements that change a field, or that hand a field or a map to the outside.

#include "generators/programs/accesses/Accesses.h"

namespace bpfhunt {

constexpr uint64_t MaxCopySize = 48;

/// `sum += value`, where the sum goes into the result.
static Stmt *writeSum(Author &A) {
  if (!A.Now.Sum) {
    A.Now.Sum = addLocal(A, A.Types.integer(64, false), A.B.literal(0));
    A.Now.Observed.push_back(A.B.variable(A.Now.Sum));
  }
  return A.B.perform(
      A.B.assign(A.B.variable(A.Now.Sum), writeAccessValue(A), Op::Add));
}

static Stmt *writeDroppedValue(Author &A) {
  return A.B.perform(writeAccessValue(A));
}

static Stmt *writeFieldStore(Author &A) {
  Builder &B = A.B;
  Access To = writePath(A, PathUse::Store);
  if (!To.Place)
    return writeSum(A);
  A.Out.PunsTypes = true;
  observe(A, readOf(A, To), 60);
  const Type *T = To.Place->Ty;
  Op Operator = A.Source.chance(T->is(TypeKind::Integer) ? 30 : 0)
                    ? A.Source.pick({Op::Xor, Op::Add, Op::Or})
                    : Op::None;
  Expr *Value = A.Source.chance(35)
                    ? writeConstant(A, A.Types.integer(64, true))
                    : atMost64Bits(A, writeExpression(A, A.Source.chance(30)));
  // The builtin does not nest.
  Block Steps;
  if (To.InBuiltin && !Value->Operands.empty()) {
    Variable *Held = addLocal(A, B.promoted(Value), B.literal(0));
    Steps.push_back(B.perform(B.assign(B.variable(Held), Value)));
    Value = B.variable(Held);
  }
  if (T->is(TypeKind::Pointer))
    Value = B.cast(B.cast(Value, A.Types.integer(64, true)), B.voidPointer());
  Steps.push_back(B.perform(To.around(B, B.assign(To.Place, Value, Operator))));
  return Steps.size() == 1 ? Steps[0]
                           : B.statement(StmtKind::Scope, nullptr, Steps);
}

/// A call of an extern function with \p Address.
static Expr *handOver(Author &A, Expr *Address, const Type *Result) {
  const Type *Pointer = A.B.voidPointer();
  return A.B.call(declareExtern(A, Result, {Pointer}),
                  {A.B.cast(Address, Pointer)});
}

static Stmt *passing(Author &A, Expr *Address) {
  return A.B.perform(handOver(A, Address, A.Types.voidType()));
}

static Stmt *writePassedField(Author &A) {
  Access Of = writePath(A, PathUse::Address);
  if (!Of.Place)
    return writeSum(A);
  if (!A.Source.chance(35))
    return passing(A, Of.address(A.B));
  // Nothing reads this global.
  const Type *Pointer = A.B.voidPointer();
  return A.B.perform(A.B.assign(A.B.variable(spareGlobal(A, Pointer)),
                                A.B.cast(Of.address(A.B), Pointer)));
}

/// Passes the address of a copy.
static Stmt *writeCopiedField(Author &A) {
  Builder &B = A.B;
  Access From = writePath(A, PathUse::Address);
  if (!From.Place)
    return writeSum(A);
  const Type *T = From.Place->Ty;
  if (!T->isRecord() || T->has(TypeKind::Atomic) || T->size() > MaxCopySize)
    return passing(A, From.address(B));
  Variable *Copy = A.Code.add(Variable(
      "copy", T->Plain, Variable::Storage::Local, From.around(B, From.Place)));
  Copy->IsDeduced = true;
  return B.statement(
      StmtKind::Scope, nullptr,
      {B.declare(Copy), passing(A, B.addressOf(B.variable(Copy)))});
}

constexpr Form Effects[] = {
    {"", 12, writeSum},
    {"dropped-results", 5, writeDroppedValue},
    {"field-stores", 11, writeFieldStore},
    {"field-atomics", 5, writeAtomicUpdate},
    {"passed-fields", 5, writePassedField},
    {"record-copies", 5, writeCopiedField},
};

Stmt *writeAccessStatement(Author &A) { return writeOneOf(A, Effects); }

Stmt *writeMapUse(Author &A) {
  Expr *Map = A.B.addressOf(A.B.variable(A.Source.pick(A.Maps)));
  return writeUseOf(A, handOver(A, Map, chooseInteger(A)));
}

} // namespace bpfhunt
