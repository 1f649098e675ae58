// Structs, unions and their members.

#include "generators/types/builders/TypeBuilder.h"

#include "llvm/Support/SaveAndRestore.h"

namespace bpfhunt {

constexpr unsigned AverageMembers = 2;
constexpr unsigned MaxMembers = 7;
constexpr unsigned MaxVariants = 4;
/// Anonymous members and bases nest no deeper.
constexpr unsigned MaxInnerDepth = 4;

static StringRef prefixOf(TypeKind Kind) {
  return Kind == TypeKind::Union ? "u" : "s";
}

const Type *TypeBuilder::record(TypeWish Wish) {
  TypeKind Kind =
      Features.chance("unions", 30) ? TypeKind::Union : TypeKind::Struct;
  bool Unnamed = Features.chance("unnamed-types", Wish.Spellable ? 0 : 40);
  Type *Record = Types.declare(Kind, Unnamed ? "" : name(prefixOf(Kind)));
  remember(Record);
  Attributes Attrs = attributes();
  Attrs.Class = Features.chance("classes", Kind == TypeKind::Struct ? 50 : 0);
  return Types.define(Record, members(Kind, !Unnamed), std::move(Attrs));
}

const Type *TypeBuilder::recordOf(TypeKind Kind, std::vector<Member> Members,
                                  bool Named) {
  return remember(
      Types.record(Kind, Named ? name(prefixOf(Kind)) : "", std::move(Members),
                   {.AccessIndex = Policy.AccessIndexPercent == 100}));
}

Attributes TypeBuilder::attributes() {
  Attributes Attrs;
  // Zeros give the attribute wherever it may appear at all.
  Attrs.AccessIndex = !Source.chance(100 - Policy.AccessIndexPercent) &&
                      Policy.AccessIndexPercent;
  Attrs.StaticOffset = Features.chance("static-offset", 60);
  Attrs.Packed = Features.chance("packed-records", 50);
  if (Features.chance("aligned-types", 30))
    Attrs.Aligned = Source.pick({8, 2, 16});
  Attrs.Tags = declTags();
  return Attrs;
}

std::vector<Member> TypeBuilder::members(TypeKind Kind, bool Named) {
  bool OfClass = Named && Kind == TypeKind::Struct;
  std::vector<Member> Members;
  if (Features.chance("base-classes",
                      OfClass && Depth < MaxInnerDepth ? 40 : 0)) {
    llvm::SaveAndRestore Deeper(Depth, Depth + 1);
    const Type *Base = recordOf(Kind, members(Kind, true), true);
    Members.push_back({.Name = "", .Ty = Base, .Kind = Member::Role::Base});
  }
  if (Features.chance("empty-records", 25))
    return Members;
  // The members after it lie around the limit.
  if (uint64_t Size = sizeOnLimit(Kind == TypeKind::Struct ? 50 : 0))
    Members.push_back({name(Policy.MemberPrefix),
                       Types.arrayOf(Types.integer(8, false), Size)});
  for (uint64_t Left = longList(); Left > 1; --Left)
    Members.push_back({Types.freshName(Policy.MemberPrefix), Types.intType()});
  Source.repeat("member", 1, AverageMembers + Policy.Nesting / 2, MaxMembers,
                [&] { Members.push_back(member(OfClass)); });

  bool MayBeFlexible =
      Kind == TypeKind::Struct && !Members.front().Name.empty();
  if (Features.chance("flexible-arrays",
                      MayBeFlexible && Depth < MaxInnerDepth ? 40 : 0))
    Members.push_back(
        {name(Policy.MemberPrefix), Types.arrayOf(type(), std::nullopt)});
  return Members;
}

Member TypeBuilder::member(bool OfClass) {
  enum { Field, Bitfield, Anonymous, Reference, Static, Method };
  unsigned AnonymousWeight = Depth < MaxInnerDepth ? 3 : 0;
  unsigned CxxWeight = OfClass ? 5 : 0;
  size_t Form = Features.choose({{"", 12},
                                 {"bitfield-members", 8},
                                 {"anonymous-members", AnonymousWeight},
                                 {"references", CxxWeight},
                                 {"static-members", CxxWeight},
                                 {"methods", CxxWeight}});
  if (Form == Bitfield)
    return bitfield();
  if (Form == Anonymous) {
    llvm::SaveAndRestore Deeper(Depth, Depth + 1);
    TypeKind Kind =
        Features.chance("unions", 50) ? TypeKind::Union : TypeKind::Struct;
    return {"", recordOf(Kind, members(Kind, false), false)};
  }

  Member M = {name(Policy.MemberPrefix)};
  if (Form == Method) {
    M.Kind = Member::Role::Method;
    M.Ty = Types.function(Types.intType(), {});
    return M;
  }
  M.Ty = type({.Spellable = Form != Field});
  if (Form == Reference)
    M.Ty = Types.derive(TypeKind::Reference, M.Ty);
  if (Form == Static)
    M.Kind = Member::Role::Static;
  if (Features.chance("aligned-types", 20))
    M.Aligned = Source.pick({8, 2, 16});
  M.Tags = declTags();
  return M;
}

Member TypeBuilder::bitfield() {
  const Type *T = Features.chance("enums", 20)
                      ? enumeration({.Spellable = true})
                      : integer();
  if (Features.chance("padding-bitfields", 30))
    return {"", Types.integer(T->size() * 8, true),
            Source.between(0, T->width())};
  unsigned Width = (T->is(TypeKind::Enum) ? T->Plain->Base : T)->width();
  if (Policy.ShortEnums && T->is(TypeKind::Enum) && !T->Fixed)
    Width = 8;
  if (Features.chance("typedefs", 15))
    T = typedefOf(T);
  if (Features.chance("qualifiers", 10))
    T = qualified(T);
  return {.Name = name(Policy.MemberPrefix),
          .Ty = T,
          .Bits = Source.between(1, Width),
          .Tags = declTags()};
}

const Type *TypeBuilder::declaredOnly() {
  // C++ has no such enums.
  unsigned EnumWeight = speaks(TypePolicy::Dialect::Cxx) ? 0 : 1;
  static constexpr TypeKind Kinds[] = {TypeKind::Struct, TypeKind::Union,
                                       TypeKind::Enum};
  TypeKind Kind = Kinds[Source.weighted({3, 2, EnumWeight})];
  return remember(
      Types.declare(Kind, name(Kind == TypeKind::Enum ? "e" : prefixOf(Kind))));
}

// As rustc lays them out: each variant is a struct that leaves room for the
// discriminator. An enum of one variant or none has no discriminator.
const Type *TypeBuilder::variants() {
  Type *Record = Types.declare(TypeKind::Union, name("e"));
  remember(Record);
  const Type *Tag = Types.integer(Source.pick({8, 32, 64, 128}), false);
  std::vector<Member> Variants;
  Source.repeat("variant", 0, 2, MaxVariants, [&] {
    std::vector<Member> Fields = {{"", Tag, Tag->width()}};
    Source.repeat("member", 0, 1, 2, [&] {
      Fields.push_back({"__" + std::to_string(Fields.size() - 1), type()});
    });
    std::string Name = name("V");
    Variants.push_back({Name, Types.record(TypeKind::Struct, Name, Fields)});
  });
  if (Variants.size() > 1)
    Variants.insert(Variants.begin(), {"", Tag});
  return Types.define(Record, std::move(Variants), {.Variants = true});
}

} // namespace bpfhunt
