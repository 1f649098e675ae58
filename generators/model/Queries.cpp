#include "generators/model/Queries.h"

namespace bpfhunt {

const Type *typeOn(const TargetLayout &Target, const Expr *Place) {
  return Place->Kind == ExprKind::Member ? Target.of(Place->member()).Ty
                                         : Target.of(Place->Ty);
}

/// Whether \p Place is a part of the object that its first operand names.
static bool isPart(const Expr *Place) {
  return Place->Kind == ExprKind::Member ||
         (Place->Kind == ExprKind::Index &&
          Place->Operands[0]->Ty->is(TypeKind::Array));
}

Expr *startOfChain(Expr *Place) {
  while (isPart(Place))
    Place = Place->Operands[0];
  return Place->Var ? Place : Place->Operands[0];
}

/// From the start of its chain, whose subscripts are constants.
static uint64_t offsetOf(const Expr *Place, const TargetLayout &Target) {
  uint64_t Before = isPart(Place) ? offsetOf(Place->Operands[0], Target) : 0;
  if (Place->Kind == ExprKind::Member)
    return Before + Target.of(Place->member()).BitOffset / 8;
  if (Place->Kind == ExprKind::Index)
    return Before + Place->Operands[1]->Value * Target.of(Place->Ty)->size();
  return 0;
}

/// A relocation has 32 bits for its value.
static std::optional<uint64_t> ifItFits(uint64_t Answer) {
  return Answer <= UINT32_MAX ? std::optional(Answer) : std::nullopt;
}

static std::optional<uint64_t> aboutField(Expr *Place, Word Query,
                                          const TargetLayout &Target) {
  const Type *T = typeOn(Target, Place);
  std::optional<unsigned> Bits = Place->bits();
  uint64_t Spare = 64 - Bits.value_or(T->size() * 8);
  if (Query == FieldExists)
    return 1;
  if (Query == FieldSigned)
    return T->isSigned();
  if (Query == FieldRightShift)
    return Spare;
  // The unit that holds a bitfield is the compiler's choice.
  if (Bits)
    return std::nullopt;
  if (Query != FieldByteOffset)
    return Query == FieldByteSize ? ifItFits(T->size()) : Spare;
  // So is whether it joins two chains that a cast or a variable divides.
  if (!startOfChain(Place)->Var)
    return std::nullopt;
  return ifItFits(offsetOf(Place, Target));
}

static std::optional<uint64_t> valueOfEnumerator(const Type *T, size_t Number) {
  uint64_t Value = T->Plain->Enumerators[Number].Value;
  // BTF before signed enums leaves the extension of the top bit open.
  if (!T->isSigned() && T->size() < 8 && Value >> (T->size() * 8 - 1))
    return std::nullopt;
  return Value;
}

std::optional<uint64_t> answerTo(const Expr &Query,
                                 const TargetLayout &Target) {
  if (Query.Kind == ExprKind::FieldInfo)
    return aboutField(Query.Operands[0], Query.Value, Target);
  const Type *T = Target.of(Query.Computed->element());
  switch (Query.Kind) {
  case ExprKind::TypeInfo:
    if (Query.Value != TypeSize)
      return 1;
    return T->isComplete() ? ifItFits(T->size()) : std::nullopt;
  case ExprKind::EnumInfo:
    if (Query.Value == EnumeratorExists)
      return 1;
    return valueOfEnumerator(T, Query.Operands[0]->Value);
  default:
    return std::nullopt;
  }
}

} // namespace bpfhunt
