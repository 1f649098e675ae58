// The types that have no parts to choose: numbers and enums.

#include "generators/types/builders/TypeBuilder.h"

#include "llvm/Support/MathExtras.h"

namespace bpfhunt {

constexpr unsigned MaxEnumerators = 5;
constexpr int64_t NarrowValues[] = {
    -1,        8,     -8,        127,       128,
    255,       40000, INT32_MAX, INT32_MIN, int64_t(INT32_MAX) + 1,
    UINT32_MAX};
constexpr int64_t WideValues[] = {int64_t(1) << 32, 0x123456789abcdef,
                                  int64_t(INT32_MIN) - 1, INT64_MAX, INT64_MIN};

const Type *TypeBuilder::integer() {
  enum { Usual, Char, LongLong, Bool, Int128 };
  size_t Form = Features.choose(
      {{"", 16}, {"", 2}, {"", 1}, {"", 1}, {"int128-types", 6}});
  unsigned Bits = Source.pick({32, 64, 8, 16});
  bool Signed = !Source.chance(50);
  switch (Form) {
  case Char:
    return Types.scalar(TypeKind::Integer, "char", 1, true);
  case LongLong:
    return Types.scalar(TypeKind::Integer,
                        Signed ? "long long" : "unsigned long long", 8, Signed);
  case Bool:
    return speaks(TypePolicy::Dialect::Cxx)
               ? Types.scalar(TypeKind::Bool, "bool", 1, false)
               : Types.boolType();
  case Int128:
    return Types.integer(128, Signed);
  default:
    return Types.integer(Bits, Signed);
  }
}

const Type *TypeBuilder::floating() {
  auto [Spelling, Size] = Source.pick<std::pair<StringRef, unsigned>>(
      {{"float", 4}, {"double", 8}, {"long double", 8}});
  return Types.scalar(TypeKind::Float, Spelling, Size, true);
}

const Type *TypeBuilder::vector() {
  const Type *Element = Types.integer(Source.pick({32, 8, 16}), true);
  return Types.vectorOf(Element, Source.pick({2, 1, 4}));
}

const Type *TypeBuilder::cxxScalar() {
  switch (Source.below(4)) {
  case 0:
    return Types.scalar(TypeKind::Character, "char16_t", 2, false);
  case 1:
    return Types.scalar(TypeKind::Character, "char32_t", 4, false);
  case 2:
    return Types.scalar(TypeKind::NullPointer, "decltype(nullptr)", 8, false);
  default:
    return Types.derive(TypeKind::MemberPointer,
                        recordOf(TypeKind::Struct, {}, /*Named=*/true));
  }
}

const Type *TypeBuilder::foreignScalar() {
  struct Scalar {
    TypeKind Kind;
    StringRef Name;
    unsigned Size;
  };
  // Rust's unit, character and floats, and integers as Zig has them.
  static constexpr Scalar Scalars[] = {
      {TypeKind::Integer, "()", 0},   {TypeKind::Character, "char", 4},
      {TypeKind::Float, "f16", 2},    {TypeKind::Float, "f128", 16},
      {TypeKind::Integer, "u24", 3},  {TypeKind::Integer, "u48", 6},
      {TypeKind::Integer, "u256", 32}};
  const Scalar &S = Source.pick(Scalars);
  return Types.scalar(S.Kind, S.Name, S.Size, false);
}

uint64_t TypeBuilder::enumeratorValue(uint64_t Position) {
  switch (Features.choose({{"", 5}, {"", 5}, {"wide-enums", 5}})) {
  case 0:
    return Position;
  case 1:
    return Source.pick(NarrowValues);
  default:
    return Source.pick(WideValues);
  }
}

const Type *TypeBuilder::enumeration(TypeWish Wish) {
  bool Unnamed = Features.chance("unnamed-types", Wish.Spellable ? 0 : 30);
  std::string Name = Unnamed ? "" : name("e");
  const Type *Fixed = nullptr;
  if (Features.chance("typedef-enums", 60))
    Fixed = typedefOf(integer());
  else if (Features.chance("fixed-enums", 60))
    Fixed = integer();

  std::vector<Enumerator> Values;
  for (uint64_t Left = longList(); Left > 1; --Left)
    Values.push_back({Types.freshName("E"), 0});
  Source.repeat("enumerator", 1, 2, MaxEnumerators, [&] {
    uint64_t Value = enumeratorValue(Values.size());
    if (Fixed && Fixed->width() < 64)
      Value = Fixed->isSigned()
                  ? llvm::SignExtend64(Value, Fixed->width())
                  : Value & llvm::maskTrailingOnes<uint64_t>(Fixed->width());
    Values.push_back({name("E"), Value});
  });
  return remember(Types.enumeration(Name, std::move(Values), Fixed));
}

} // namespace bpfhunt
