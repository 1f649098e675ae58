// Whether a record may be cut down to a FWD, which depends on the path to it.
// LLVM prunes what lies behind a member's pointer, to keep BTF small. A map's
// key and value are behind such pointers too, but a loader needs their sizes.

#ifndef BPFHUNT_HARNESS_ORACLES_BTF_DEMAND_H
#define BPFHUNT_HARNESS_ORACLES_BTF_DEMAND_H

#include "harness/dwarf/DebugInfo.h"

#include <string>

namespace bpfhunt {

class Demand {
public:
  /// For a variable, a parameter or the root of a relocation.
  static Demand ofRoot() { return {Level::Root}; }
  /// For a variable in .maps.
  static Demand ofMap() { return {Level::MapDefinition}; }

  /// The demand on what a type of form \p Is refers to.
  Demand through(debug::Form Is) const;
  /// The demand on the type of a member.
  Demand intoMember(debug::Form Record, StringRef Name) const;

  bool allowsForward() const { return At == Level::MemberPointee; }
  bool isInMap() const { return At >= Level::MapDefinition; }
  bool isMapDefinition() const { return At == Level::MapDefinition; }
  /// Whether a loader needs the type for a map: a key, a value or an inner map.
  bool isForLoader() const;
  /// The signature of a FWD that is not allowed. For a map it is MapForward,
  /// and then the wrapping.
  std::string complaint() const;
  /// Of several ways from maps to one FWD, the highest is to blame: once the
  /// compiler has pruned a definition, it does not look at it again.
  unsigned rank() const;
  /// Equal for equal demands.
  uint32_t key() const;

  static constexpr StringRef MapForward =
      "a map's key or value type is only a FWD";
  static constexpr StringRef BehindAtomic = " behind _Atomic";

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

  Demand(Level At) : At(At) {}
  Demand throughInDefinition(debug::Form Is) const;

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
