#include "harness/readers/btf/Btf.h"

#include "llvm/Support/MathExtras.h"

namespace bpfhunt::btf {

StringRef nameOf(TypeKind K) {
  static constexpr StringRef Names[] = {
      "void",     "INT",        "PTR",     "ARRAY",    "STRUCT", "UNION",
      "ENUM",     "FWD",        "TYPEDEF", "VOLATILE", "CONST",  "RESTRICT",
      "FUNC",     "FUNC_PROTO", "VAR",     "DATASEC",  "FLOAT",  "DECL_TAG",
      "TYPE_TAG", "ENUM64",     "no type"};
  return Names[static_cast<size_t>(K)];
}

std::string CodePlace::print() const {
  return formatv("{0}+{1:x}", SectionName, Offset);
}

const Type &Btf::operator[](TypeId Id) const {
  static const Type Missing{TypeKind::Missing};
  return Id < Types.size() ? Types[Id] : Missing;
}

std::string Btf::describe(TypeId Id) const {
  const Type &T = (*this)[Id];
  if (T.Name.empty())
    return formatv("[{0}] {1}", Id, nameOf(T.Kind));
  return formatv("[{0}] {1} '{2}'", Id, nameOf(T.Kind), T.Name);
}

static std::optional<uint64_t> ownSize(const Type &T) {
  if (T.Kind == TypeKind::Pointer)
    return 8;
  if (T.Kind == TypeKind::Int || T.Kind == TypeKind::Float || T.isRecord() ||
      T.isEnum())
    return T.Size;
  return std::nullopt;
}

void Btf::resolve() {
  Resolved.assign(Types.size(), {});
  std::vector<bool> Seen(Types.size());
  SmallVector<TypeId> Chain;
  for (TypeId Start = 0; Start < Types.size(); ++Start) {
    // Go down to a type that is known or is made of no other. A cycle ends at
    // a type that is seen but not yet resolved, which reads as Missing.
    TypeId Id = Start;
    for (; Id < Types.size() && !Seen[Id]; Id = Types[Id].Target) {
      Seen[Id] = true;
      if (!Types[Id].isModifier() && Types[Id].Kind != TypeKind::Array) {
        Resolved[Id] = {Id, Id, ownSize(Types[Id])};
        break;
      }
      Chain.push_back(Id);
    }
    Resolution Below = Id < Types.size() ? Resolved[Id] : Resolution();
    while (!Chain.empty()) {
      Id = Chain.pop_back_val();
      if (Types[Id].Kind == TypeKind::Array) {
        Below.Stripped = Id;
        if (Below.Size)
          Below.Size =
              llvm::SaturatingMultiply<uint64_t>(*Below.Size, Types[Id].Extra);
      }
      Resolved[Id] = Below;
    }
  }
}

TypeId Btf::strip(TypeId Id) const {
  return Id < Resolved.size() ? Resolved[Id].Stripped : NoType;
}

TypeId Btf::innermost(TypeId Id) const {
  return Id < Resolved.size() ? Resolved[Id].Innermost : NoType;
}

std::optional<uint64_t> Btf::sizeOf(TypeId Id) const {
  return Id < Resolved.size() ? Resolved[Id].Size : std::nullopt;
}

} // namespace bpfhunt::btf
