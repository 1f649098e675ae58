// Whether a record may be cut down to a FWD, which depends on the path to it.
// LLVM prunes what lies behind a member's pointer, to keep BTF small. A map's
// key and value are behind such pointers too, but a loader needs their sizes.

#ifndef BPFHUNT_HARNESS_ORACLES_BTF_REQUIREDTYPE_H
#define BPFHUNT_HARNESS_ORACLES_BTF_REQUIREDTYPE_H

#include "harness/readers/dwarf/DebugInfo.h"

#include <string>

namespace bpfhunt {

class RequiredType {
public:
  /// For a variable, a parameter or the root of a relocation.
  static RequiredType ofRoot() { return {Level::Root}; }
  /// For a variable in .maps.
  static RequiredType ofMap() { return {Level::MapDefinition}; }

  /// The demand on what a type of form \p Kind refers to.
  RequiredType through(debug::Form Kind) const;
  /// The demand on the type of a member.
  RequiredType intoMember(debug::Form Record, StringRef Name) const;

  bool allowsForward() const { return At == Level::MemberPointee; }
  bool isInMap() const { return At >= Level::MapDefinition; }
  bool isMapDefinition() const { return At == Level::MapDefinition; }
  /// Whether a loader needs the type for a map: a key, a value or an inner map.
  bool isForLoader() const;
  /// The signature of a FWD that is not allowed. For a map it names the
  /// wrapping.
  std::string complaint() const;
  /// Of several ways from maps to one FWD, the highest is to blame: once the
  /// compiler has pruned a definition, it does not look at it again.
  unsigned rank() const;
  /// Equal for equal demands.
  uint32_t key() const;

private:
  enum class Level : uint8_t {
    Root,
    RootPointee,
    Member,
    MemberPointee,
    MapDefinition,
    MapPayload, ///< A key or a value.
  };
  /// What the pointer in the last member of a definition would point to.
  /// libbpf takes inner maps only from an array, the slots.
  enum class Role : uint8_t { None, Payload, Slots, InnerMap };
  /// What lies between a map's variable and its definition. Each needs its own
  /// handling in the compiler, and a later one hides those before it.
  enum class Wrapping : uint8_t {
    None,
    Array,
    Struct,
    InnerMap,
    Modifier,
    Union,
    Atomic,
  };

  RequiredType(Level At) : At(At) {}
  RequiredType throughInDefinition(debug::Form Kind) const;

  Level At;
  Role Points = Role::None;
  Wrapping Wrapped = Wrapping::None;
  /// What will count as wrapping if the path goes on to a record.
  Wrapping Passed = Wrapping::None;
  /// Whether this is a member's own type.
  bool AtMember = false;
};

} // namespace bpfhunt

#endif
