#include "generators/types/builders/MapBuilder.h"

namespace bpfhunt {

constexpr unsigned MaxWrappers = 12;
constexpr unsigned MaxMapLevels = 2;
constexpr uint64_t MaxMapSize = 1 << 12;
constexpr uint64_t MaxNumber = UINT32_MAX;
constexpr StringRef NumberNames[] = {"type", "max_entries", "map_flags",
                                     "pinning"};

ArrayRef<Feature> mapFeatures() {
  static constexpr Feature Table[] = {
      {"struct-wrappers", 60},  {"union-wrappers", 25},
      {"typedef-wrappers", 40}, {"qualifier-wrappers", 30},
      {"array-wrappers", 25},   {"atomic-wrappers", 5},
      {"wrapper-siblings", 30}, {"shared-definitions", 35},
      {"map-keys", 60},         {"map-numbers", 40},
      {"map-enum-numbers", 15}, {"maps-of-maps", 30},
      {"program-arrays", 12},   {"map-initializers", 50},
      {"map-linkages", 20}};
  return Table;
}

Member mapNumber(TypeTable &Types, StringRef Name, uint64_t Value) {
  return {Name.str(), Types.pointerTo(Types.arrayOf(Types.intType(), Value))};
}

const Type *MapBuilder::keyOrValue() {
  // A record is what pruning can lose.
  const Type *T = Source.chance(50) ? Build.record() : Build.type();
  return Build.pointerTo(T);
}

// libbpf's __uint() and __ulong().
Member MapBuilder::number(StringRef Name) {
  TypeTable &Types = Unit.Types;
  if (Features.chance("map-enum-numbers", 40))
    return {Name.str(),
            Types.enumeration(
                "", {{Build.name("E"), Source.magnitude(0, INT64_MAX)}})};
  return mapNumber(Types, Name, Source.magnitude(0, MaxNumber));
}

const Type *MapBuilder::definition(bool Named, unsigned Level) {
  Choices::Scope Whole(Source, "map");
  TypeTable &Types = Unit.Types;
  std::vector<Member> Members;
  for (StringRef Name : NumberNames)
    if (Features.chance("map-numbers", 40))
      Members.push_back(number(Name));
  if (Features.chance("map-keys", 70))
    Members.push_back({"key", keyOrValue()});

  const Type *Element = nullptr;
  if (Features.chance("maps-of-maps", Level < MaxMapLevels ? 50 : 0)) {
    Element = definition(!Source.chance(40), Level + 1);
    if (Source.chance(30))
      Element = wrap(Element);
  } else if (Features.chance("program-arrays", 60)) {
    Element = Types.function(Types.intType(),
                             {{"", Types.pointerTo(Types.voidType())}});
  }
  if (Element) {
    if (Members.empty())
      Members.push_back(number(NumberNames[0]));
    Members.push_back(
        {"values", Types.arrayOf(Types.pointerTo(Element), std::nullopt)});
  } else {
    Members.push_back({"value", keyOrValue()});
  }
  const Type *Definition =
      Build.recordOf(TypeKind::Struct, std::move(Members), Named);
  if (Named)
    Earlier.push_back(Definition);
  return Definition;
}

const Type *MapBuilder::holder(TypeKind Kind, const Type *Inner) {
  std::vector<Member> Members;
  auto AddSibling = [&] {
    if (!Features.chance("wrapper-siblings", 40))
      return;
    const Type *T = Build.type();
    Members.push_back(
        {Build.name("m"), T->size() > MaxMapSize ? Build.pointerTo(T) : T});
  };
  AddSibling();
  bool MayBeAnonymous = Members.empty() && Inner->Name.empty() &&
                        !Inner->isSugar() && Inner->isRecord();
  bool Anonymous =
      Features.chance("anonymous-members", MayBeAnonymous ? 30 : 0);
  Members.push_back({Anonymous ? "" : Build.name("m"), Inner});
  AddSibling();
  return Build.recordOf(Kind, std::move(Members), Source.chance(40));
}

const Type *MapBuilder::wrap(const Type *Inner) {
  enum { None, Struct, Union, Typedef, Qualifier, Array, Atomic };
  switch (Features.choose({{"", 1},
                           {"struct-wrappers", 40},
                           {"union-wrappers", 20},
                           {"typedef-wrappers", 20},
                           {"qualifier-wrappers", 20},
                           {"array-wrappers", 20},
                           {"atomic-wrappers", 20}})) {
  case Struct:
    return holder(TypeKind::Struct, Inner);
  case Union:
    return holder(TypeKind::Union, Inner);
  case Typedef:
    return Earlier.emplace_back(Build.typedefOf(Inner));
  case Qualifier:
    return Build.qualified(Inner);
  case Array:
    return Unit.Types.arrayOf(
        Inner, Source.between(1, Inner->size() < MaxMapSize ? 3 : 1));
  case Atomic:
    return Build.atomic(Inner);
  default:
    return Inner;
  }
}

// Points `values` at a program or at an inner map.
void MapBuilder::fillValues(Variable &Map, const Type *Element) {
  std::string Name = Build.name("entry");
  Expr *Address;
  if (Element->is(TypeKind::Function)) {
    Address = B.functionAddress(B.function(Name, Element, Linkage::Extern));
  } else {
    Variable *Inner =
        Unit.Globals.emplace_back(Unit.add(Variable(Name, Element)));
    Inner->Section = MapsSection;
    Address = B.addressOf(B.variable(Inner));
  }
  Map.Initial = B.wrapper("{.values = {$0}}", B.cast(Address, B.voidPointer()));
}

Variable *MapBuilder::add() {
  const Type *T =
      Features.chance("shared-definitions", Earlier.empty() ? 0 : 60)
          ? Source.pick(Earlier)
          : definition(Source.chance(35), 0);
  Source.repeat("wrapper", 0, 2, MaxWrappers, [&] { T = wrap(T); });
  // clang refuses constants and variables in one section.
  auto IsMap = [](const Variable *V) {
    return V->Section == MapsSection && !V->isExtern();
  };
  auto First = llvm::find_if(Unit.Globals, IsMap);
  if (First != Unit.Globals.end() &&
      (*First)->Ty->has(TypeKind::Const) != T->has(TypeKind::Const))
    T = T->has(TypeKind::Const)
            ? Build.recordOf(TypeKind::Struct, {{Build.name("m"), T}}, false)
            : Unit.Types.derive(TypeKind::Const, T);

  Variable Map(Build.name("map"), T);
  Map.Section = MapsSection;
  Map.Tags = Build.declTags();
  if (Features.chance("map-linkages", 60))
    Map.Link = Source.pick({Linkage::Static, Linkage::Weak});
  if (Map.isStatic())
    Map.Attributes = {"used"};

  const Type *Element = nullptr;
  if (T->Kind == TypeKind::Struct && T->members().back().Name == "values")
    Element = T->members().back().Ty->element()->element();
  bool Fillable = Element && !Element->has(TypeKind::Const) &&
                  (!Element->Name.empty() || Element->is(TypeKind::Function));
  if (Features.chance("map-initializers", Fillable ? 80 : 0))
    fillValues(Map, Element);
  return Unit.Globals.emplace_back(Unit.add(std::move(Map)));
}

} // namespace bpfhunt
