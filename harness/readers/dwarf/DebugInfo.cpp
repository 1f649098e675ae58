#include "harness/readers/dwarf/DebugInfo.h"

#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm::dwarf;

namespace bpfhunt::debug {

static Form formOfEncoding(unsigned Encoding) {
  switch (Encoding) {
  case DW_ATE_boolean:
  case DW_ATE_signed:
  case DW_ATE_signed_char:
  case DW_ATE_unsigned:
  case DW_ATE_unsigned_char:
    return Form::Integer;
  case DW_ATE_UTF:
    return Form::Character;
  case DW_ATE_float:
    return Form::Float;
  case DW_ATE_complex_float:
  case DW_ATE_lo_user: // What clang gives a complex integer.
    return Form::Complex;
  default:
    return Form::Other;
  }
}

Form formOf(unsigned Tag, unsigned Encoding) {
  static constexpr std::pair<unsigned, Form> Forms[] = {
      {DW_TAG_pointer_type, Form::Pointer},
      {DW_TAG_typedef, Form::Typedef},
      {DW_TAG_structure_type, Form::Struct},
      {DW_TAG_array_type, Form::Array},
      {DW_TAG_const_type, Form::Const},
      {DW_TAG_subroutine_type, Form::Prototype},
      {DW_TAG_union_type, Form::Union},
      {DW_TAG_enumeration_type, Form::Enum},
      {DW_TAG_volatile_type, Form::Volatile},
      {DW_TAG_restrict_type, Form::Restrict},
      {DW_TAG_atomic_type, Form::Atomic},
      {DW_TAG_reference_type, Form::Reference},
      {DW_TAG_rvalue_reference_type, Form::Reference},
      {DW_TAG_class_type, Form::Class},
      {DW_TAG_variant_part, Form::VariantPart},
      {DW_TAG_ptr_to_member_type, Form::MemberPointer},
  };
  if (Tag == DW_TAG_base_type)
    return formOfEncoding(Encoding);
  for (auto [Known, Kind] : Forms)
    if (Known == Tag)
      return Kind;
  return Form::Other;
}

bool Type::isSigned() const {
  return Encoding == DW_ATE_signed || Encoding == DW_ATE_signed_char;
}

TypeId DebugInfo::strip(TypeId Id) const {
  for (size_t Steps = 0; Steps < Types.size(); ++Steps) {
    if (!Types[Id].isModifier())
      return Id;
    Id = Types[Id].Base;
  }
  return 0;
}

bool DebugInfo::isAtomic(TypeId Id) const {
  for (size_t Steps = 0; Steps < Types.size(); ++Steps, Id = Types[Id].Base)
    if (Types[Id].Kind == Form::Atomic ||
        !(Types[Id].isModifier() || Types[Id].Kind == Form::Array))
      break;
  return Types[Id].Kind == Form::Atomic;
}

std::optional<uint64_t> DebugInfo::sizeOf(TypeId Id) const {
  uint64_t Count = 1;
  for (size_t Steps = 0; Steps < Types.size(); ++Steps) {
    const Type &T = Types[Id];
    if (T.Kind == Form::Pointer || T.Kind == Form::Reference)
      return llvm::SaturatingMultiply<uint64_t>(Count, 8);
    if (!T.isModifier() && T.Kind != Form::Array)
      return T.Size ? llvm::SaturatingMultiply(Count, *T.Size) : T.Size;
    for (const Part &Dimension : T.Parts) {
      if (!Dimension.Value)
        return std::nullopt;
      Count = llvm::SaturatingMultiply(Count, *Dimension.Value);
    }
    Id = T.Base;
  }
  return std::nullopt;
}

} // namespace bpfhunt::debug
