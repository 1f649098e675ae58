// What a program's debug info says about its types, variables and functions:
// the reference that BTF is checked against. It is read from an object's DWARF
// or from IR metadata. Every type id in it is valid, but types may form cycles.

#ifndef BPFHUNT_HARNESS_READERS_DWARF_DEBUGINFO_H
#define BPFHUNT_HARNESS_READERS_DWARF_DEBUGINFO_H

#include "harness/readers/object/BpfObject.h"

#include <memory>
#include <optional>
#include <vector>

namespace bpfhunt::debug {

using TypeId = uint32_t;
using TagList = SmallVector<StringRef, 0>;

enum class Form : uint8_t {
  Void,
  Integer,
  Character, ///< char16_t, Rust's char.
  Float,
  Pointer,
  Reference,
  Typedef,
  Const,
  Volatile,
  Restrict,
  Atomic,
  Array,
  Struct,
  Class,
  Union,
  VariantPart,
  Enum,
  Prototype,
  // BTF has no kind for the rest.
  Complex,
  MemberPointer,
  Other,
};

/// The form of a DW_TAG_*, given the DW_ATE_* of a base type.
Form formOf(unsigned Tag, unsigned Encoding);

/// A data member, an enumerator, a parameter or an array's dimension.
struct Part {
  StringRef Name;
  /// Void for an ellipsis.
  TypeId Type = 0;
  /// A member's offset in bits, an enumerator's low 64 bits, or a dimension's
  /// count. None if it is not a constant.
  std::optional<uint64_t> Value;
  /// A bitfield's width, or the bits that an enumerator needs if over 64.
  uint32_t Bits = 0;
  bool IsBaseClass = false;
  TagList DeclTags;
};

struct Type {
  Form Kind = Form::Void;
  StringRef Name;
  /// In bytes, where the debug info states it.
  std::optional<uint64_t> Size;
  /// A pointee, an element, an enum's integer type, a return type.
  TypeId Base = 0;
  /// DW_ATE_*.
  uint8_t Encoding = 0;
  bool IsDeclaration = false;
  /// Whether a record has methods, static members or friends.
  bool HasOtherMembers = false;
  /// A variant part's discriminator comes first.
  std::vector<Part> Parts;
  TagList DeclTags;
  /// Innermost first.
  TagList TypeTags;

  bool isRecord() const {
    return Kind >= Form::Struct && Kind <= Form::VariantPart;
  }
  /// A typedef or a qualifier, _Atomic included.
  bool isModifier() const {
    return Kind >= Form::Typedef && Kind <= Form::Atomic;
  }
  bool isSigned() const;
};

/// A section's index and an offset in it. The index is 0 where there is none.
using Place = std::pair<uint32_t, uint64_t>;

/// A variable with static storage, or a function.
struct Declaration {
  StringRef Name;
  /// The name of its symbol, where the debug info states one.
  StringRef LinkageName;
  /// A function's is a Prototype with the names and tags of its parameters.
  TypeId Type = 0;
  Place At;
  /// The section that an extern asks for. Only IR knows it.
  StringRef Section;
  TagList DeclTags;
  uint32_t Line = 0;
  bool IsDefinition = false;
  bool IsExternal = false;
  /// The optimizer split or narrowed the variable, or changed what the function
  /// takes or returns.
  bool IsRewritten = false;

  StringRef symbolName() const {
    return LinkageName.empty() ? Name : LinkageName;
  }
};

struct LineRow {
  Place At;
  StringRef File;
  uint32_t Line = 0;
  uint32_t Column = 0;
};

struct DebugInfo {
  /// Indexed by id. The first is void.
  std::vector<Type> Types{1};
  std::vector<Declaration> Variables;
  /// Those described in full: line tables alone give none.
  std::vector<Declaration> Functions;
  /// Sorted by place.
  std::vector<LineRow> Rows;
  /// Of DWARF; 0 for IR metadata.
  unsigned Version = 0;
  /// Whether there is a line table that could not be read.
  bool LacksRows = false;
  /// What the names point into.
  std::shared_ptr<void> Storage;

  const Type &operator[](TypeId Id) const { return Types[Id]; }
  /// What is left of \p Id without modifiers; void if they never end.
  TypeId strip(TypeId Id) const;
  const Type &stripped(TypeId Id) const { return Types[strip(Id)]; }
  /// In bytes.
  std::optional<uint64_t> sizeOf(TypeId Id) const;
  /// Whether \p Id is _Atomic, or an array of that.
  bool isAtomic(TypeId Id) const;
};

/// The DWARF of \p Object, which must outlive it. Nothing if there is none or
/// it cannot all be read here: broken, compressed, split, or in type units.
std::optional<DebugInfo> readDwarf(const BpfObject &Object);

} // namespace bpfhunt::debug

#endif
