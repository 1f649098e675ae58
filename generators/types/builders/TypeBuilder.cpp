// The choice among forms, and the forms that derive one type from another.

#include "generators/types/builders/TypeBuilder.h"

#include "generators/choices/Limits.h"

#include "llvm/Support/SaveAndRestore.h"

namespace bpfhunt {

/// Past either limit, only forms without parts are chosen.
constexpr unsigned MaxDepth = 6;
constexpr unsigned MaxTypes = 28;
constexpr uint64_t MaxSmallCount = 5;
constexpr uint64_t MaxLargeCount = uint64_t(1) << 18;
constexpr uint64_t MaxHugeCount = uint64_t(1) << 34;
constexpr uint64_t MaxArraySize = uint64_t(1) << 40;
constexpr unsigned ArgumentRegisters = 5;
/// Such a list costs as much as thirty other cases.
constexpr unsigned LongListPercent = 10;
constexpr unsigned LongNameLength = 600;

struct TypeBuilder::Form {
  enum Trait { Leaf, Derived, Aggregate };

  /// Empty if it is always available.
  StringRef Feature;
  unsigned Weight;
  Trait Kind;
  bool Incomplete;
  const Type *(*Make)(TypeBuilder &, TypeWish);
};

ArrayRef<TypeBuilder::Form> TypeBuilder::forms() {
  using B = TypeBuilder;
  using W = TypeWish;
  static constexpr Form Table[] = {
      {"", 22, Form::Leaf, false, [](B &T, W) { return T.integer(); }},
      {"", 16, Form::Aggregate, false,
       [](B &T, W Wish) { return T.record(Wish); }},
      {"pointer-types", 20, Form::Derived, false,
       [](B &T, W Wish) { return T.pointer(Wish); }},
      {"array-types", 11, Form::Aggregate, false,
       [](B &T, W Wish) {
         return T.arrayOf(T.type({.Spellable = Wish.Spellable}));
       }},
      {"typedefs", 14, Form::Derived, false,
       [](B &T, W Wish) {
         return T.typedefOf(T.type({.MayBeIncomplete = Wish.MayBeIncomplete}));
       }},
      {"qualifiers", 12, Form::Derived, false,
       [](B &T, W Wish) { return T.qualified(T.type(Wish)); }},
      {"shared-types", 20, Form::Leaf, false,
       [](B &T, W Wish) { return T.earlier(Wish); }},
      {"enums", 9, Form::Leaf, false,
       [](B &T, W Wish) { return T.enumeration(Wish); }},
      {"atomic-types", 14, Form::Derived, false,
       [](B &T, W Wish) {
         return T.atomic(T.type({.Spellable = Wish.Spellable}));
       }},
      {"float-types", 8, Form::Leaf, false,
       [](B &T, W) { return T.floating(); }},
      {"complex-types", 8, Form::Leaf, false,
       [](B &T, W) { return T.Types.derive(TypeKind::Complex, T.floating()); }},
      {"vector-types", 8, Form::Leaf, false,
       [](B &T, W) { return T.vector(); }},
      {"", 8, Form::Leaf, true, [](B &T, W) { return T.Types.voidType(); }},
      {"incomplete-types", 14, Form::Leaf, true,
       [](B &T, W) { return T.declaredOnly(); }},
      {"function-types", 30, Form::Derived, true,
       [](B &T, W) { return T.function(); }},
      {"cxx-scalars", 10, Form::Leaf, false,
       [](B &T, W) { return T.cxxScalar(); }},
      {"foreign-scalars", 12, Form::Leaf, false,
       [](B &T, W) { return T.foreignScalar(); }},
      {"variant-parts", 7, Form::Derived, false,
       [](B &T, W) { return T.variants(); }},
      {"derived-cycles", 5, Form::Derived, false,
       [](B &T, W) { return T.cycle(); }}};
  return Table;
}

const Type *TypeBuilder::type(TypeWish Wish) {
  Choices::Scope Whole(Source, "type");
  llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  bool Full = ++Made > MaxTypes || Depth > MaxDepth;
  SmallVector<Swarm::Option, 24> Options;
  for (const Form &F : forms()) {
    bool Allowed = (F.Kind == Form::Leaf || !Full) &&
                   (!F.Incomplete || Wish.MayBeIncomplete);
    unsigned Scale =
        F.Kind == Form::Aggregate && Depth <= 3 ? Policy.Nesting : 1;
    Options.push_back({F.Feature, Allowed ? F.Weight * Scale : 0});
  }
  return forms()[Features.choose(Options)].Make(*this, Wish);
}

const Type *TypeBuilder::remember(const Type *T) {
  if (!T->Name.empty())
    Named.push_back(T);
  return T;
}

// A record that is still being built is incomplete, so only a pointer can lead
// back to it. That is how cycles arise.
const Type *TypeBuilder::earlier(TypeWish Wish) {
  SmallVector<const Type *> Usable;
  for (const Type *T : Named)
    if (T->isComplete() || Wish.MayBeIncomplete)
      Usable.push_back(T);
  if (Usable.empty())
    Usable.push_back(Types.intType());
  return Source.pick(Usable);
}

const Type *TypeBuilder::namedType(bool MayBeIncomplete) {
  const Type *T = type({MayBeIncomplete, /*Spellable=*/true});
  const Type *Bare = T;
  while (Bare->Kind == TypeKind::Const || Bare->Kind == TypeKind::Volatile)
    Bare = Bare->Base;
  return llvm::is_contained(Named, Bare) ? T : typedefOf(T);
}

const Type *TypeBuilder::pointer(TypeWish Wish) {
  return pointerTo(
      type({.MayBeIncomplete = true, .Spellable = Wish.Spellable}));
}

const Type *TypeBuilder::pointerTo(const Type *Pointee) {
  // An attribute that follows a closing brace would be the record's own.
  const Type *Specifier = Pointee;
  while (Specifier->isSugar() && Specifier->Name.empty())
    Specifier = Specifier->Base;
  bool Braces = Specifier->Name.empty() &&
                (Specifier->isRecord() || Specifier->is(TypeKind::Enum));
  bool InArena = !Braces && !Pointee->is(TypeKind::Function) &&
                 !Pointee->is(TypeKind::Array);
  if (Features.chance("arena-types", InArena ? 40 : 0))
    Pointee = Types.derive(TypeKind::Arena, Pointee);
  for (StringRef Tag : {"user", "rcu"})
    if (Features.chance("type-tags", Braces ? 0 : 30))
      Pointee = Types.tagged(Pointee, Tag);
  return Types.pointerTo(Pointee);
}

uint64_t TypeBuilder::sizeOnLimit(unsigned Percent) {
  if (!Features.chance("limit-arrays", HasSizeOnLimit ? 0 : Percent))
    return 0;
  HasSizeOnLimit = true;
  return nearLimit(Source,
                   {OffsetBits, OffsetBits, ShortBits, BitfieldOffsetBits,
                    MemberOffsetBits, ImmediateBits, WordBits},
                   /*Slack=*/32);
}

uint64_t TypeBuilder::longList() {
  if (!Features.chance("long-lists", HasLongList ? 0 : LongListPercent))
    return 0;
  HasLongList = true;
  return nearLimit(Source, ShortBits, /*Slack=*/4);
}

const Type *TypeBuilder::arrayOf(const Type *Element) {
  if (uint64_t Size = sizeOnLimit(Element->size() ? 35 : 0))
    return Types.arrayOf(Element, llvm::divideCeil(Size, Element->size()));
  static constexpr std::pair<uint64_t, uint64_t> Ranges[] = {
      {1, MaxSmallCount},
      {0, 0},
      {1, MaxLargeCount},
      {MaxLargeCount, MaxHugeCount}};
  auto [Low, High] = Ranges[Features.choose({{"", 10},
                                             {"empty-arrays", 5},
                                             {"large-arrays", 8},
                                             {"huge-arrays", 8}})];
  // Each field that holds a size or an offset overflows at another power of 2.
  uint64_t Count = High == MaxHugeCount ? Source.magnitude(Low, High)
                                        : Source.between(Low, High);
  if (Element->size() && Count > MaxArraySize / Element->size())
    Count = 1;
  return Types.arrayOf(Element, Count);
}

const Type *TypeBuilder::typedefOf(const Type *Base) {
  std::string Name = name("t");
  return remember(Types.typedefOf(Name, Base, declTags()));
}

const Type *TypeBuilder::qualified(const Type *Base) {
  bool ToObject = Base->is(TypeKind::Pointer) && !Base->has(TypeKind::Atomic) &&
                  !Base->element()->is(TypeKind::Function);
  static constexpr TypeKind Kinds[] = {TypeKind::Const, TypeKind::Volatile,
                                       TypeKind::Restrict};
  TypeKind Kind = Kinds[Source.weighted({3, 2, ToObject ? 3u : 0u})];
  if (Base->is(TypeKind::Function) || Base->has(Kind))
    return Base;
  return Types.derive(Kind, Base);
}

const Type *TypeBuilder::atomic(const Type *Base) {
  for (TypeKind Qualifier : {TypeKind::Const, TypeKind::Volatile,
                             TypeKind::Restrict, TypeKind::Atomic})
    if (Base->has(Qualifier))
      return Base;
  if (Base->is(TypeKind::Array))
    return Base;
  return Types.derive(TypeKind::Atomic, Base);
}

const Type *TypeBuilder::cycle() {
  return remember(Types.cyclicTypedef(name("t"), [&](const Type *Self) {
    switch (Source.below(4)) {
    case 0:
      return Self;
    case 1:
      return qualified(Self);
    case 2:
      return arrayOf(Self);
    default:
      return Types.function(Self, {});
    }
  }));
}

static bool fitsRegister(const Type &T) {
  return T.size() <= 8 && !T.has(TypeKind::Atomic) &&
         (T.isIntegral() || T.is(TypeKind::Pointer) || T.is(TypeKind::Float) ||
          T.is(TypeKind::Character));
}

const Type *TypeBuilder::parameter(bool InRegisters) {
  const Type *T = type({.Spellable = true});
  if (T->is(TypeKind::Array) || (InRegisters && !fitsRegister(*T)))
    return pointerTo(T);
  return T;
}

const Type *TypeBuilder::function() {
  const Type *Result = Source.chance(60) ? parameter(false) : Types.voidType();
  std::vector<Member> Parameters;
  Source.repeat("parameter", 0, 1, ArgumentRegisters + 2,
                [&] { Parameters.push_back({"", parameter(false)}); });
  return Types.function(Result, std::move(Parameters), Source.chance(20));
}

const Type *TypeBuilder::prototype(bool MayBeVariadic) {
  const Type *Result = Source.chance(50) ? parameter(true) : Types.voidType();
  std::vector<Member> Parameters;
  unsigned Registers = 0;
  Source.repeat("parameter", 0, 2, ArgumentRegisters, [&] {
    // What does not fit one register takes two, or goes by reference.
    bool Wide = Features.chance("wide-parameters",
                                Registers + 2 <= ArgumentRegisters ? 50 : 0);
    const Type *T = parameter(!Wide);
    if (T->size() > 16 || T->is(TypeKind::Vector))
      T = pointerTo(T);
    Registers += fitsRegister(*T) ? 1 : 2;
    if (Registers <= ArgumentRegisters)
      Parameters.push_back({.Name = name("a"), .Ty = T, .Tags = declTags()});
  });
  return Types.function(Result, std::move(Parameters),
                        Source.chance(MayBeVariadic ? 15 : 0));
}

std::string TypeBuilder::name(StringRef Prefix) {
  std::string Name = Types.freshName(Prefix);
  if (Features.chance("odd-names", 30))
    return Name + Source.pick<std::string>({"$x", "___flavor", "\u00e9", "$1",
                                            std::string(LongNameLength, 'x')});
  bool OfType = Prefix == "s" || Prefix == "u" || Prefix == "e";
  if (Features.chance("generic-names", OfType ? 60 : 0))
    return Name + Source.pick({"<u32>", "<a::B, [u8; 4]>", "{impl#0}"});
  return Name;
}

std::vector<std::string> TypeBuilder::declTags() {
  std::vector<std::string> Tags;
  for (StringRef Tag : {"one", "two"})
    if (Features.chance("decl-tags", 20))
      Tags.push_back(Tag.str());
  return Tags;
}

} // namespace bpfhunt
