#include "generators/model/Type.h"

#include "llvm/Support/MathExtras.h"

#include <algorithm>
#include <bit>

namespace bpfhunt {

constexpr uint64_t PointerSize = 8;
/// clang pads an atomic type up to this size to a power of two.
constexpr uint64_t MaxAtomicPromotion = 64 / 8;

bool Type::has(TypeKind Sugar) const {
  for (const Type *T = this; T->isSugar() || T->is(TypeKind::Array);
       T = T->Base)
    if (T->Kind == Sugar)
      return true;
  return false;
}

const Type *Type::innermost() const {
  const Type *T = this;
  while (T->is(TypeKind::Array))
    T = T->element();
  return T;
}

/// Works out the layout of a type that has one part, its Base.
static void layOutDerived(Type &T) {
  const Type &Base = *T.Base;
  T.Align = Base.align();
  switch (T.Kind) {
  case TypeKind::Pointer:
  case TypeKind::Reference:
  case TypeKind::MemberPointer:
    T.Size = T.Align = PointerSize;
    return;
  case TypeKind::Complex:
    T.Size = 2 * Base.size();
    return;
  case TypeKind::Vector:
    T.Size = T.Align = *T.Count * Base.size();
    return;
  case TypeKind::Array:
    T.Complete = T.Count.has_value();
    T.Size = T.Count.value_or(0) * Base.size();
    return;
  case TypeKind::Function:
    T.Complete = false;
    return;
  default:
    break;
  }
  T.Size = Base.size();
  T.Signed = Base.isSigned();
  T.Complete = Base.isComplete();
  if (T.Kind != TypeKind::Enum)
    T.Plain = Base.Plain;
  if (T.Kind == TypeKind::Atomic && T.Size <= MaxAtomicPromotion)
    T.Size = T.Align = std::bit_ceil(T.Size);
}

/// Places the members by the Itanium ABI's rules, which BPF follows.
static void layOutRecord(Type &Record) {
  uint64_t End = 0;
  uint64_t Next = 0;
  Record.Align = std::max<uint64_t>(Record.Attrs.Aligned, 1);
  for (Member &M : Record.Members) {
    if (M.Kind == Member::Role::Static || M.Kind == Member::Role::Method)
      continue;
    uint64_t Natural = M.Ty->align();
    uint64_t Align = std::max(Record.Attrs.Packed ? 1 : Natural, M.Aligned);
    uint64_t Bits = M.Bits ? *M.Bits : M.Ty->size() * 8;
    if (!M.Bits)
      Next = llvm::alignTo(Next, Align * 8);
    else if (Bits == 0 || (!Record.Attrs.Packed &&
                           Next % (Natural * 8) + Bits > M.Ty->size() * 8))
      Next = llvm::alignTo(Next, std::max(Natural, Align) * 8);
    else if (M.Aligned)
      Next = llvm::alignTo(Next, M.Aligned * 8);
    M.BitOffset = Next;
    // A bitfield without a name does not align its record.
    if (!M.Bits || !M.Name.empty())
      Record.Align = std::max(Record.Align, Align);
    End = std::max(End, Next + Bits);
    Next = Record.Kind == TypeKind::Union ? 0 : End;
  }
  Record.Size = llvm::alignTo(llvm::divideCeil(End, 8), Record.Align);
}

Type &TypeTable::make(TypeKind Kind, std::string Name, const Type *Base) {
  Type &T = Types.emplace_back();
  T.Kind = Kind;
  T.Name = std::move(Name);
  T.Base = Base;
  T.Plain = &T;
  return T;
}

const Type *TypeTable::unique(TypeKind Kind, StringRef Name, const Type *Base,
                              std::optional<uint64_t> Count) {
  Type *&T = Unique[{Kind, Base, Count, Name.str()}];
  if (!T) {
    T = &make(Kind, Name.str(), Base);
    T->Count = Count;
    layOutDerived(*T);
  }
  return T;
}

const Type *TypeTable::scalar(TypeKind Kind, StringRef Spelling, uint64_t Size,
                              bool Signed) {
  Type *&T = Unique[{Kind, nullptr, Size, Spelling.str()}];
  if (!T) {
    T = &make(Kind, Spelling.str(), nullptr);
    T->Complete = Kind != TypeKind::Void;
    T->Signed = Signed;
    T->Size = Size;
    T->Align = std::max<uint64_t>(Size, 1);
  }
  return T;
}

const Type *TypeTable::voidType() {
  return scalar(TypeKind::Void, "void", 0, false);
}

const Type *TypeTable::boolType() {
  return scalar(TypeKind::Bool, "_Bool", 1, false);
}

const Type *TypeTable::integer(unsigned Bits, bool Signed) {
  static constexpr StringRef Spellings[][2] = {
      {"unsigned char", "signed char"},
      {"unsigned short", "short"},
      {"unsigned", "int"},
      {"unsigned long", "long"},
      {"unsigned __int128", "__int128"}};
  return scalar(TypeKind::Integer, Spellings[llvm::Log2_32(Bits / 8)][Signed],
                Bits / 8, Signed);
}

const Type *TypeTable::derive(TypeKind Kind, const Type *Base) {
  return unique(Kind, "", Base, std::nullopt);
}

const Type *TypeTable::tagged(const Type *Base, StringRef Tag) {
  return unique(TypeKind::Tagged, Tag, Base, std::nullopt);
}

const Type *TypeTable::arrayOf(const Type *Element,
                               std::optional<uint64_t> Count) {
  return unique(TypeKind::Array, "", Element, Count);
}

const Type *TypeTable::vectorOf(const Type *Element, uint64_t Count) {
  return unique(TypeKind::Vector, "", Element, Count);
}

const Type *TypeTable::function(const Type *Result,
                                std::vector<Member> Parameters, bool Variadic) {
  Type &T = make(TypeKind::Function, "", Result);
  T.Members = std::move(Parameters);
  T.Variadic = Variadic;
  layOutDerived(T);
  return &T;
}

const Type *TypeTable::typedefOf(std::string Name, const Type *Base,
                                 std::vector<std::string> Tags) {
  Type &T = make(TypeKind::Typedef, std::move(Name), Base);
  T.Attrs.Tags = std::move(Tags);
  layOutDerived(T);
  Definitions.push_back(&T);
  return &T;
}

const Type *
TypeTable::cyclicTypedef(std::string Name,
                         function_ref<const Type *(const Type *)> Pointee) {
  Type &Pointer = make(TypeKind::Pointer, "", voidType());
  layOutDerived(Pointer);
  const Type *Named = typedefOf(std::move(Name), &Pointer);
  Pointer.Base = Pointee(Named);
  return Named;
}

const Type *TypeTable::enumeration(std::string Name,
                                   std::vector<Enumerator> Values,
                                   const Type *Fixed) {
  bool Negative = llvm::any_of(
      Values, [](const Enumerator &E) { return int64_t(E.Value) < 0; });
  bool Narrow = llvm::all_of(Values, [&](const Enumerator &E) {
    return Negative ? llvm::isInt<32>(E.Value) : llvm::isUInt<32>(E.Value);
  });
  const Type *Holder = Fixed ? Fixed : integer(Narrow ? 32 : 64, Negative);
  Type &T = make(TypeKind::Enum, std::move(Name), Holder);
  T.Enumerators = std::move(Values);
  T.Fixed = Fixed;
  layOutDerived(T);
  if (!T.Name.empty())
    Definitions.push_back(&T);
  return &T;
}

Type *TypeTable::declare(TypeKind Kind, std::string Name) {
  Type &T = make(Kind, std::move(Name), nullptr);
  T.Complete = false;
  return &T;
}

const Type *TypeTable::define(Type *Record, std::vector<Member> Members,
                              Attributes Attrs) {
  assert(!Record->Complete && "defined twice");
  Record->Members = std::move(Members);
  Record->Attrs = std::move(Attrs);
  Record->Complete = true;
  layOutRecord(*Record);
  if (!Record->Name.empty())
    Definitions.push_back(Record);
  return Record;
}

std::string TypeTable::freshName(StringRef Prefix) {
  return (Prefix + Twine(NamesGiven[Prefix.str()]++)).str();
}

} // namespace bpfhunt
