// The types of the model, with the layout that BPF gives them.
//
// A TypeTable owns its types and works out each layout when the type is made,
// from the layouts of its parts. Nothing recurses, so a chain of types may be
// any number of links long.

#ifndef BPFHUNT_GENERATORS_MODEL_TYPE_H
#define BPFHUNT_GENERATORS_MODEL_TYPE_H

#include "harness/support/LLVM.h"

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace bpfhunt {

enum class TypeKind {
  Void,
  Bool,
  Integer,
  Float,
  Complex, ///< Of Base.
  Vector,  ///< Count times Base.
  Enum,    ///< Base is the integer type that holds it.
  Pointer,
  Reference,     ///< C++ only, as are the next three.
  MemberPointer, ///< To an `int` of the record Base.
  NullPointer,   ///< decltype(nullptr)
  Character,     ///< A unit of Unicode.
  Array,
  Function, ///< Returns Base. Members are its parameters.
  Struct,
  Union,
  // The rest are sugar: other names for Base.
  Typedef,
  Const,
  Volatile,
  Restrict,
  Atomic,
  Tagged, ///< btf_type_tag(Name). It belongs on a pointer's Base.
  Arena,  ///< address_space(1). It belongs on a pointer's Base.
};

struct Type;

/// A member of a record, or a parameter.
struct Member {
  /// All but Field are C++. Only a Field and a Base take up room.
  enum class Role { Field, Base, Static, Method };

  /// Empty for an anonymous record and for a bitfield that only pads.
  std::string Name;
  const Type *Ty = nullptr;
  /// The width of a bitfield.
  std::optional<unsigned> Bits = std::nullopt;
  /// The `aligned` attribute, or 0.
  uint64_t Aligned = 0;
  /// btf_decl_tag attributes.
  std::vector<std::string> Tags = {};
  /// From the start of the record. TypeTable::define() sets it.
  uint64_t BitOffset = 0;
  Role Kind = Role::Field;
};

struct Enumerator {
  std::string Name;
  /// Sign-extended if the enum is signed.
  uint64_t Value = 0;
};

/// What may be said of a record or, for Tags, of a typedef.
struct Attributes {
  bool Packed = false;
  uint64_t Aligned = 0;
  bool AccessIndex = false;
  bool StaticOffset = false;
  std::vector<std::string> Tags = {};
  /// A struct that is spelled `class`.
  bool Class = false;
  /// A union that is one of Rust's enums with data. A member without a name is
  /// its discriminator. Only debug info can express it.
  bool Variants = false;
};

struct Type {
  TypeKind Kind = TypeKind::Void;
  /// A scalar's spelling in C, a record's or enum's tag, a typedef's name or a
  /// type tag's text. A record or enum without one is printed where it is used,
  /// so it must be used just once.
  std::string Name;
  const Type *Base = nullptr;
  /// Of an array or vector. None for `[]`.
  std::optional<uint64_t> Count;
  std::vector<Member> Members;
  std::vector<Enumerator> Enumerators;
  Attributes Attrs;
  bool Variadic = false;
  /// For an enum: Base is stated, as in `enum e : char`.
  bool Fixed = false;

  // A TypeTable works out the rest.

  /// This type without the sugar on top of it.
  const Type *Plain = nullptr;
  /// False for void, functions, `[]` and records that are only declared. Sugar
  /// made before its record was defined does not know better: see size().
  bool Complete = true;
  bool Signed = false;
  uint64_t Size = 0;
  uint64_t Align = 1;

  bool is(TypeKind K) const { return Plain->Kind == K; }
  bool isSugar() const { return Plain != this; }
  bool isRecord() const { return is(TypeKind::Struct) || is(TypeKind::Union); }
  /// Integers, _Bool and enums.
  bool isIntegral() const {
    return is(TypeKind::Integer) || is(TypeKind::Bool) || is(TypeKind::Enum);
  }
  /// _Bool, or an enum that one holds.
  bool isBoolean() const {
    return (is(TypeKind::Enum) ? element() : this)->is(TypeKind::Bool);
  }
  /// An integral type or a pointer, and not atomic.
  bool isSimpleScalar() const {
    return (isIntegral() || is(TypeKind::Pointer)) && !has(TypeKind::Atomic);
  }
  bool isComplete() const { return Plain->Complete; }
  bool isSigned() const { return Plain->Signed; }
  /// In bytes.
  uint64_t size() const { return Complete ? Size : Plain->Size; }
  uint64_t align() const { return Complete ? Align : Plain->Align; }
  /// The bits that hold the value of an integral type: 1 for _Bool.
  unsigned width() const { return is(TypeKind::Bool) ? 1 : size() * 8; }
  /// What a pointer points to, an array holds or a function returns.
  const Type *element() const { return Plain->Base; }
  ArrayRef<Member> members() const { return Plain->Members; }
  /// Whether \p Sugar is on this type or on the elements of this array.
  bool has(TypeKind Sugar) const;
  /// What is left of an array of arrays when all dimensions are taken off.
  const Type *innermost() const;
};

/// Makes and owns types. Asking twice for one scalar, pointer, array or
/// qualified type gives the same object.
class TypeTable {
public:
  TypeTable() = default;
  TypeTable(TypeTable &&) = default;
  TypeTable &operator=(TypeTable &&) = default;

  const Type *voidType();
  const Type *boolType();
  /// \p Bits is 8, 16, 32, 64 or 128. Spelled `signed char`, `short`, `int`,
  /// `long` and `__int128`.
  const Type *integer(unsigned Bits, bool Signed);
  const Type *intType() { return integer(32, true); }
  /// A scalar of another spelling, such as `long long`, `char` or `double`.
  const Type *scalar(TypeKind Kind, StringRef Spelling, uint64_t Size,
                     bool Signed);

  /// A Pointer, Reference, MemberPointer, Complex, Const, Volatile, Restrict,
  /// Atomic or Arena.
  const Type *derive(TypeKind Kind, const Type *Base);
  const Type *pointerTo(const Type *Base) {
    return derive(TypeKind::Pointer, Base);
  }
  const Type *tagged(const Type *Base, StringRef Tag);
  const Type *arrayOf(const Type *Element, std::optional<uint64_t> Count);
  /// \p Count is a power of two.
  const Type *vectorOf(const Type *Element, uint64_t Count);
  const Type *function(const Type *Result, std::vector<Member> Parameters,
                       bool Variadic = false);
  const Type *typedefOf(std::string Name, const Type *Base,
                        std::vector<std::string> Tags = {});
  /// A name for a pointer to what \p Pointee makes of that very name, as in
  /// Go's `type list *list`. Only debug info can express it.
  const Type *cyclicTypedef(std::string Name,
                            function_ref<const Type *(const Type *)> Pointee);
  /// Without \p Fixed, the values are taken as signed and the enum gets the
  /// integer type that clang gives it.
  const Type *enumeration(std::string Name, std::vector<Enumerator> Values,
                          const Type *Fixed = nullptr);

  /// An incomplete Struct or Union, which pointers may already point to.
  Type *declare(TypeKind Kind, std::string Name);
  /// Completes \p Record and lays it out.
  const Type *define(Type *Record, std::vector<Member> Members,
                     Attributes Attrs = {});
  const Type *record(TypeKind Kind, std::string Name,
                     std::vector<Member> Members, Attributes Attrs = {}) {
    return define(declare(Kind, std::move(Name)), std::move(Members),
                  std::move(Attrs));
  }

  /// \p Prefix and a number that it has not had yet: s0, s1, ...
  std::string freshName(StringRef Prefix);

  /// The named records, enums and typedefs, each after those that it needs
  /// whole. A record that was never defined is not among them.
  ArrayRef<const Type *> definitions() const { return Definitions; }

private:
  Type &make(TypeKind Kind, std::string Name, const Type *Base);
  const Type *unique(TypeKind Kind, StringRef Name, const Type *Base,
                     std::optional<uint64_t> Count);

  using Key =
      std::tuple<TypeKind, const Type *, std::optional<uint64_t>, std::string>;

  std::deque<Type> Types;
  std::vector<const Type *> Definitions;
  std::map<Key, Type *> Unique;
  std::map<std::string, unsigned, std::less<>> NamesGiven;
};

} // namespace bpfhunt

#endif
