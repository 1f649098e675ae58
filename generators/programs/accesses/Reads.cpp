// Integers that come from CO-RE: loads, offsets and the answers to queries.

#include "generators/model/Queries.h"
#include "generators/programs/accesses/Accesses.h"

namespace bpfhunt {

static const Type *word(Author &A) { return A.Types.integer(64, false); }

/// What stands in where no path is found.
static Expr *writePlainValue(Author &A) {
  return atMost64Bits(A, writePlace(A));
}

static Expr *rootBytes(Author &A) { return A.B.bytesAt(A.B.clone(A.Now.Root)); }

Expr *readOf(Author &A, const Access &From) {
  Expr *Value = From.around(A.B, A.B.clone(From.Place));
  const Type *T = Value->Ty;
  if (!T->is(TypeKind::Integer))
    Value = A.B.cast(Value, A.Types.integer(T->size() * 8, T->isSigned()));
  return atMost64Bits(A, Value);
}

static Expr *writeLoad(Author &A) {
  Access From = writePath(A, PathUse::Load);
  return From.Place ? readOf(A, From) : writePlainValue(A);
}

/// The address of a field, or its distance from the root.
static Expr *writeFieldAddress(Author &A) {
  bool Absolute = A.Features.chance("unspecified-values", 40);
  Access Of = writePath(A, PathUse::Address);
  if (!Of.Place)
    return writePlainValue(A);
  if (Absolute)
    return A.B.cast(Of.address(A.B), word(A));
  return A.B.distance(A.B.bytesAt(Of.address(A.B)), rootBytes(A));
}

/// Whether there is an answer to \p Query about \p Place.
static bool isAnswered(Author &A, const Expr *Place, unsigned Query) {
  const Type *T = Place->Ty;
  if (Query == FieldExists)
    return true;
  // libbpf knows the sign and the shifts only of members.
  if (Query >= FieldSigned && Place->Kind != ExprKind::Member &&
      A.Features.on("relocation"))
    return false;
  if (Query == FieldSigned)
    return T->isIntegral() && !T->has(TypeKind::Atomic);
  return Query <= FieldByteSize || (T->size() >= 1 && T->size() <= 8);
}

static Expr *writeFieldInfo(Author &A, ArrayRef<unsigned> Queries) {
  unsigned Query = A.Source.pick(Queries);
  Expr *Place = writePath(A, PathUse::Query).Place;
  if (!Place)
    return A.B.literal(0);
  Expr *Asked = A.B.fieldInfo(Place, Query);
  if (!isAnswered(A, Place, Query) ||
      !(answerTo(*Asked) || A.Features.take("unspecified-values")))
    Asked->Value = FieldExists;
  return Asked;
}

static Expr *writeAnyFieldInfo(Author &A) {
  return writeFieldInfo(A, {FieldByteOffset, FieldByteSize, FieldExists,
                            FieldSigned, FieldLeftShift, FieldRightShift});
}

static Expr *writeFieldRead(Author &A) {
  Expr *Place = writePath(A, PathUse::Query).Place;
  if (!Place)
    return writePlainValue(A);
  if (!isAnswered(A, Place, FieldSigned) ||
      !isAnswered(A, Place, FieldLeftShift))
    return A.B.fieldInfo(Place, FieldExists);
  return A.Code.add(Expr{ExprKind::FieldRead, word(A), {Place, rootBytes(A)}});
}

static Expr *writeTypeInfo(Author &A) {
  unsigned Query = A.Source.chance(50) ? TypeSize : TypeExists;
  if (A.Features.chance("type-matches", 30))
    Query = TypeMatches;
  bool MayBeIncomplete = A.Features.chance("incomplete-queries", 60);
  return A.B.typeQuery(ExprKind::TypeInfo,
                       A.Now.Build->namedType(MayBeIncomplete), Query);
}

static Expr *writeTypeId(Author &A) {
  TypeBuilder &Build = *A.Now.Build;
  bool MayBeIncomplete = A.Features.chance("incomplete-queries", 60);
  // A loader finds a type by its name.
  if (A.Source.chance(50))
    return A.B.typeQuery(ExprKind::TypeId, Build.namedType(MayBeIncomplete),
                         TypeIdTarget);
  const Type *T = Build.type({MayBeIncomplete, /*Spellable=*/true});
  if (A.Features.chance("qualifiers", 30))
    T = Build.qualified(T);
  return A.B.typeQuery(ExprKind::TypeId, T, TypeIdLocal);
}

static Expr *writeEnumInfo(Author &A) {
  TypeBuilder &Build = *A.Now.Build;
  const Type *T = A.Features.chance("typedefs", 30)
                      ? Build.typedefOf(Build.enumeration())
                      : Build.enumeration({.Spellable = true});
  Expr *Asked =
      A.B.typeQuery(ExprKind::EnumInfo, T,
                    A.Source.chance(25) ? EnumeratorExists : EnumeratorValue);
  Asked->Operands = {A.B.literal(A.Source.below(T->Plain->Enumerators.size()))};
  if (!answerTo(*Asked) && !A.Features.take("unspecified-values"))
    Asked->Value = EnumeratorExists;
  return Asked;
}

/// A load whose offset is an answer, which the backend folds into the load.
static Expr *writePeek(Author &A) {
  // Only the offset of a field stays in bounds on every layout.
  bool Portable = A.Features.on("relocation");
  unsigned Others = A.Features.weight("unspecified-values", 1);
  Expr *Offset;
  switch (A.Source.weighted({2, Others, Others, Others})) {
  case 0:
    Offset = writeFieldInfo(A, {FieldByteOffset});
    break;
  case 1:
    Offset = writeEnumInfo(A);
    break;
  case 2:
    Offset = writeTypeInfo(A);
    break;
  default:
    Offset = writeFieldInfo(A, {FieldByteSize, FieldRightShift});
  }
  unsigned Bits = 8 << A.Source.below(Portable ? 1 : 4);
  // A misaligned load would cost the function its calls.
  uint64_t Bytes = Offset->isQuery() ? answerTo(*Offset).value_or(0) : 0;
  const Type *T = A.Types.integer(llvm::MinAlign(Bits, 8 * Bytes), false);
  return A.B.deref(
      A.B.cast(A.B.offset(rootBytes(A), Offset), A.Types.pointerTo(T)));
}

/// A shift by an answer, which the backend folds into the shift.
static Expr *writeShiftByQuery(Author &A) {
  Op Operator = A.Source.pick({Op::Shl, Op::Shr, Op::Shr});
  bool Signed = A.Source.chance(Operator == Op::Shr ? 50 : 0);
  Expr *Value = A.B.cast(writeLoad(A), A.Types.integer(64, Signed));
  return A.B.binary(
      Operator, Value,
      writeFieldInfo(A, {FieldRightShift, FieldLeftShift, FieldSigned}));
}

Expr *writeAccessValue(Author &A) {
  static constexpr struct {
    Swarm::Option When;
    Expr *(*Write)(Author &);
  } Values[] = {{{"", 20}, writeLoad},
                {{"field-addresses", 16}, writeFieldAddress},
                {{"field-queries", 24}, writeAnyFieldInfo},
                {{"field-reads", 16}, writeFieldRead},
                {{"type-queries", 16}, writeTypeInfo},
                {{"type-ids", 16}, writeTypeId},
                {{"enum-queries", 16}, writeEnumInfo},
                {{"queries-as-offsets", 12}, writePeek},
                {{"queries-as-shifts", 10}, writeShiftByQuery}};
  Choices::Scope Whole(A.Source, "access");
  A.Features.use("core-accesses");
  SmallVector<Swarm::Option, 16> Options;
  for (const auto &Each : Values)
    Options.push_back(Each.When);
  return Values[A.Features.choose(Options)].Write(A);
}

} // namespace bpfhunt
