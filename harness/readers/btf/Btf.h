// The .BTF and .BTF.ext sections of an object as plain data, in either byte
// order. The reader trusts no byte, but it judges only what it needs to read
// on: a type id may name nothing, and types may form cycles.

#ifndef BPFHUNT_HARNESS_READERS_BTF_BTF_H
#define BPFHUNT_HARNESS_READERS_BTF_BTF_H

#include "harness/readers/object/BpfObject.h"

#include <optional>
#include <vector>

namespace bpfhunt::btf {

using TypeId = uint32_t;

/// Numbered as BTF_KIND_*.
enum class TypeKind : uint8_t {
  Void,
  Int,
  Pointer,
  Array,
  Struct,
  Union,
  Enum,
  Forward,
  Typedef,
  Volatile,
  Const,
  Restrict,
  Function,
  Prototype,
  Variable,
  DataSection,
  Float,
  DeclTag,
  TypeTag,
  Enum64,
  Missing, ///< What an id past the last type names.
};

/// As bpftool spells it: "FUNC_PROTO".
StringRef nameOf(TypeKind K);

enum Linkage : uint32_t { Static, Global, Extern };
enum Encoding : uint32_t { Unsigned = 0, Signed = 1, Char = 2, Bool = 4 };

/// A member, an enumerator, a parameter, or a variable's place in a DATASEC.
struct Entry {
  StringRef Name;
  TypeId Type = 0;
  /// A member's offset in bits; an enumerator, extended by its enum's sign; a
  /// variable's offset in bytes, with its ELF relocation applied.
  uint64_t Value = 0;
  /// A bitfield's width, or a variable's bytes.
  uint32_t Size = 0;
  /// The ELF section that a variable is relocated against, or 0.
  uint32_t Section = 0;
};

struct Type {
  TypeKind Kind = TypeKind::Void;
  bool KindFlag = false;
  StringRef Name;
  uint32_t Vlen = 0;
  /// The header's third word, for kinds that refer to no type there.
  uint32_t Size = 0;
  /// What it refers to: a pointee, an element, a return type.
  TypeId Target = 0;
  /// An INT's encoding word, an ARRAY's count, a VAR's or FUNC's linkage, or a
  /// DECL_TAG's component.
  uint32_t Extra = 0;
  TypeId IndexType = 0;
  std::vector<Entry> Entries;

  bool isRecord() const {
    return Kind == TypeKind::Struct || Kind == TypeKind::Union;
  }
  bool isEnum() const {
    return Kind == TypeKind::Enum || Kind == TypeKind::Enum64;
  }
  /// A typedef, a qualifier or a type tag.
  bool isModifier() const {
    return (Kind >= TypeKind::Typedef && Kind <= TypeKind::Restrict) ||
           Kind == TypeKind::TypeTag;
  }
  uint32_t intEncoding() const { return Extra >> 24; }
  uint32_t intOffset() const { return Extra >> 16 & 0xff; }
  uint32_t intBits() const { return Extra & 0xff; }
  bool isSigned() const {
    return Kind == TypeKind::Int ? intEncoding() & Signed
                                 : isEnum() && KindFlag;
  }
};

/// The instruction that a .BTF.ext record is about.
struct CodePlace {
  StringRef SectionName;
  /// An index into BpfObject::sections(), or 0 if there is no such section.
  uint32_t Section = 0;
  uint64_t Offset = 0;

  std::pair<uint32_t, uint64_t> key() const { return {Section, Offset}; }
  /// ".text+0x18".
  std::string print() const;
};

struct FunctionRecord {
  CodePlace At;
  TypeId Type = 0;
};

struct LineRecord {
  static constexpr unsigned ColumnBits = 10, LineBits = 22;

  CodePlace At;
  StringRef File;
  uint32_t Line = 0;
  uint32_t Column = 0;
};

/// Numbered as enum bpf_core_relo_kind.
enum class CoreKind : uint32_t {
  FieldOffset,
  FieldSize,
  FieldExists,
  FieldSigned,
  FieldLeftShift,
  FieldRightShift,
  LocalTypeId,
  TargetTypeId,
  TypeExists,
  TypeSize,
  EnumeratorExists,
  EnumeratorValue,
  TypeMatches,
};

struct CoreRecord {
  CodePlace At;
  TypeId Root = 0;
  StringRef Access;
  CoreKind Kind = CoreKind::FieldOffset;
};

class Btf {
public:
  /// Empty if \p Object, which must outlive the result, has no BTF. The message
  /// of an error holds no name or number from the object.
  static Expected<Btf> read(const BpfObject &Object);

  /// Indexed by id. The first is void.
  std::vector<Type> Types{1};
  std::vector<FunctionRecord> Functions;
  std::vector<LineRecord> Lines;
  std::vector<CoreRecord> Relocations;

  /// Works out what the three queries below answer. Call it after a change to
  /// Types.
  void resolve();
  /// What is left of \p Id without modifiers; a Missing id if they never end.
  TypeId strip(TypeId Id) const;
  /// In bytes. None for void, FWD, FUNC_PROTO and what is made of them.
  std::optional<uint64_t> sizeOf(TypeId Id) const;
  /// What is left of \p Id without modifiers and arrays.
  TypeId innermost(TypeId Id) const;

  const Type &operator[](TypeId Id) const;
  const Type &stripped(TypeId Id) const { return (*this)[strip(Id)]; }
  /// "[3] STRUCT 'payload'".
  std::string describe(TypeId Id) const;

private:
  static constexpr TypeId NoType = ~TypeId(0);
  struct Resolution {
    TypeId Stripped = NoType;
    TypeId Innermost = NoType;
    std::optional<uint64_t> Size;
  };
  std::vector<Resolution> Resolved;
};

} // namespace bpfhunt::btf

#endif
