// The nodes of types.

#include "generators/printers/DebugInfoPrinter.h"

#include "llvm/ADT/StringExtras.h"

namespace bpfhunt {

ArrayRef<Feature> debugTypeFeatures() {
  static constexpr Feature Table[] = {
      {"named-pointers", 15},    {"reordered-members", 15},
      {"nested-arrays", 30},     {"template-parameters", 15},
      {"rvalue-references", 40}, {"bounded-subranges", 4},
      {"no-subranges", 4},       {"no-pointer-size", 6},
      {"no-enum-base", 12},      {"no-element-list", 30},
      {"no-prototype-list", 3}};
  return Table;
}

std::string DebugInfoPrinter::type(const Type *T) {
  // A pointer has the tags of what it points to.
  while (T->Kind == TypeKind::Tagged || T->Kind == TypeKind::Arena)
    T = T->Base;
  if (T->Kind == TypeKind::Void)
    return "null";
  auto [Entry, New] = NodeOfType.try_emplace(T);
  if (New) {
    Entry->second = reserve();
    Pending.push_back(T);
  }
  return reference(Entry->second);
}

static StringRef encodingOf(const Type &T) {
  switch (T.Kind) {
  case TypeKind::Bool:
    return "DW_ATE_boolean";
  case TypeKind::Float:
    return "DW_ATE_float";
  case TypeKind::Complex:
    return "DW_ATE_complex_float";
  case TypeKind::Character:
    return "DW_ATE_UTF";
  default:
    return T.Signed ? "DW_ATE_signed" : "DW_ATE_unsigned";
  }
}

std::string DebugInfoPrinter::describe(const Type &T) {
  switch (T.Kind) {
  case TypeKind::Struct:
  case TypeKind::Union:
    return record(T);
  case TypeKind::Enum:
    return enumeration(T);
  case TypeKind::Array:
  case TypeKind::Vector:
    return array(T);
  case TypeKind::Function:
    return prototype(T);
  case TypeKind::Pointer:
  case TypeKind::Reference:
  case TypeKind::MemberPointer:
    return pointer(T);
  case TypeKind::Typedef:
    return derived(T, "DW_TAG_typedef");
  case TypeKind::Const:
    return derived(T, "DW_TAG_const_type");
  case TypeKind::Volatile:
    return derived(T, "DW_TAG_volatile_type");
  case TypeKind::Restrict:
    return derived(T, "DW_TAG_restrict_type");
  case TypeKind::Atomic:
    return derived(T, "DW_TAG_atomic_type");
  case TypeKind::NullPointer:
    return Fields()
        .add("tag", "DW_TAG_unspecified_type")
        .quote("name", T.Name)
        .node("DIBasicType");
  default:
    return Fields()
        .quote("name", T.Name.empty() ? "complex" : T.Name)
        .add("size", T.Size * 8)
        .add("encoding", encodingOf(T))
        .node("DIBasicType");
  }
}

std::string DebugInfoPrinter::derived(const Type &T, StringRef Tag) {
  return Fields()
      .add("tag", Tag)
      .quote("name", T.Name)
      .add("baseType", type(T.Base))
      .add("annotations", annotations("btf_decl_tag", T.Attrs.Tags))
      .node("DIDerivedType");
}

std::string DebugInfoPrinter::pointer(const Type &T) {
  Fields F;
  if (T.Kind == TypeKind::MemberPointer) {
    F.add("tag", "DW_TAG_ptr_to_member_type").add("size", 64);
    F.add("baseType",
          "!DIBasicType(name: \"int\", size: 32, encoding: DW_ATE_signed)");
    return F.add("extraData", type(T.Base)).node("DIDerivedType");
  }
  F.add("tag", T.Kind == TypeKind::Pointer ? "DW_TAG_pointer_type"
               : Style.take("rvalue-references")
                   ? "DW_TAG_rvalue_reference_type"
                   : "DW_TAG_reference_type");
  if (Style.take("named-pointers"))
    F.quote("name", "*const T");
  F.add("baseType", type(T.Base));
  if (!Style.take("no-pointer-size"))
    F.add("size", 64);
  std::vector<std::string> Tags;
  for (const Type *P = T.Base; P->Kind == TypeKind::Tagged; P = P->Base)
    Tags.insert(Tags.begin(), P->Name);
  return F.add("annotations", annotations("btf_type_tag", Tags))
      .node("DIDerivedType");
}

std::string DebugInfoPrinter::array(const Type &T) {
  std::vector<std::string> Ranges;
  const Type *Element = &T;
  do {
    int64_t Count = Element->Count.value_or(-1);
    Ranges.push_back(Count > 0 && Style.take("bounded-subranges")
                         ? "!DISubrange(lowerBound: 1, upperBound: " +
                               llvm::itostr(Count) + ")"
                         : "!DISubrange(count: " + llvm::itostr(Count) + ")");
    Element = Element->Base;
  } while (Element->Kind == TypeKind::Array && !Style.take("nested-arrays"));

  Fields F;
  F.add("tag", "DW_TAG_array_type").add("baseType", type(Element));
  F.add("size", T.Size * 8);
  if (T.Kind == TypeKind::Vector)
    F.add("flags", "DIFlagVector");
  else if (Style.take("no-subranges"))
    Ranges.clear();
  return F.add("elements", tuple(Ranges)).node("DICompositeType");
}

std::string DebugInfoPrinter::enumeration(const Type &T) {
  Fields F;
  F.add("tag", "DW_TAG_enumeration_type").quote("name", T.Name);
  if (!T.Complete)
    return F.add("flags", "DIFlagFwdDecl").node("DICompositeType");
  if (!Style.take("no-enum-base"))
    F.add("baseType", type(T.Base));
  std::vector<std::string> Values;
  for (const Enumerator &E : T.Enumerators)
    Values.push_back(Fields()
                         .quote("name", E.Name)
                         .add("value", T.Signed ? llvm::itostr(E.Value)
                                                : llvm::utostr(E.Value))
                         .add("isUnsigned", T.Signed ? "" : "true")
                         .node("DIEnumerator"));
  return F.add("size", T.Size * 8)
      .add("elements", tuple(Values))
      .node("DICompositeType");
}

std::string DebugInfoPrinter::prototype(const Type &T) {
  if (Style.take("no-prototype-list"))
    return "!DISubroutineType(types: !{})";
  std::vector<std::string> Types = {type(T.Base)};
  for (const Member &Parameter : T.Members)
    Types.push_back(type(Parameter.Ty));
  if (T.Variadic)
    Types.push_back("null");
  return Fields().add("types", tuple(Types)).node("DISubroutineType");
}

std::string DebugInfoPrinter::member(const Member &M, const Type &Record) {
  Fields F;
  if (M.Kind == Member::Role::Method) {
    F.quote("name", M.Name).add("scope", type(&Record)).add("type", type(M.Ty));
    return add(F.add("spFlags", "0").node("DISubprogram"));
  }
  F.add("tag",
        M.Kind == Member::Role::Base ? "DW_TAG_inheritance" : "DW_TAG_member");
  F.quote("name", M.Name).add("scope", type(&Record));
  F.add("baseType", type(M.Ty));
  if (M.Kind == Member::Role::Static)
    return add(F.add("flags", "DIFlagStaticMember").node("DIDerivedType"));
  F.add("size", M.Bits ? *M.Bits : M.Ty->size() * 8);
  if (M.BitOffset)
    F.add("offset", M.BitOffset);
  if (M.Bits)
    F.add("flags", "DIFlagBitField")
        .add("extraData", "i64 " + Twine(M.BitOffset / 8 * 8));
  F.add("annotations", annotations("btf_decl_tag", M.Tags));
  return add(F.node("DIDerivedType"));
}

std::string DebugInfoPrinter::variantPart(const Type &T) {
  size_t Node = reserve();
  Fields Part;
  Part.add("tag", "DW_TAG_variant_part").add("scope", type(&T));
  Part.add("size", T.Size * 8);
  std::vector<std::string> Variants;
  for (const Member &M : T.Members) {
    Fields F;
    F.add("tag", "DW_TAG_member").quote("name", M.Name);
    F.add("scope", M.Name.empty() ? type(&T) : reference(Node));
    F.add("baseType", type(M.Ty)).add("size", M.Ty->size() * 8);
    if (M.Name.empty()) {
      F.add("flags", "DIFlagArtificial");
      Part.add("discriminator", add(F.node("DIDerivedType")));
      continue;
    }
    if (T.Members.size() > 1)
      F.add("extraData", "i64 " + Twine(Variants.size()));
    Variants.push_back(add(F.node("DIDerivedType")));
  }
  Nodes[Node] = Part.add("elements", tuple(Variants)).node("DICompositeType");
  return reference(Node);
}

std::string DebugInfoPrinter::record(const Type &T) {
  bool IsUnion = T.Kind == TypeKind::Union && !T.Attrs.Variants;
  Fields F;
  F.add("tag", IsUnion         ? "DW_TAG_union_type"
               : T.Attrs.Class ? "DW_TAG_class_type"
                               : "DW_TAG_structure_type");
  F.quote("name", T.Name).add("scope", scope());
  if (!T.Complete)
    return F.add("flags", "DIFlagFwdDecl").node("DICompositeType");

  std::vector<std::string> Elements;
  if (T.Attrs.Variants)
    Elements.push_back(variantPart(T));
  else
    for (const Member &M : T.Members)
      if (!M.Bits || !M.Name.empty())
        Elements.push_back(member(M, T));
  // rustc lists members as they were written, not as it placed them.
  if (Elements.size() > 1 && Style.take("reordered-members"))
    std::rotate(Elements.begin(), Elements.begin() + 1, Elements.end());
  F.add("size", T.Size * 8);
  if (!Elements.empty() || !Style.take("no-element-list"))
    F.add("elements", tuple(Elements));
  if (!T.Members.empty() && Style.take("template-parameters"))
    F.add("templateParams",
          tuple("!DITemplateTypeParameter(name: \"T\", type: " +
                type(T.Members.back().Ty) + ")"));
  F.add("annotations", annotations("btf_decl_tag", T.Attrs.Tags));
  return "distinct " + F.node("DICompositeType");
}

} // namespace bpfhunt
