// What the kernel's helpers do with their arguments, by their prototypes.
//
// A compiler must allow that any call writes any buffer that it is given, and
// calls any function. So a mistake here makes a world less like the kernel, and
// cannot make correct code look wrong.

#ifndef BPFHUNT_HARNESS_MACHINES_WORLD_HELPERS_H
#define BPFHUNT_HARNESS_MACHINES_WORLD_HELPERS_H

#include "harness/support/LLVM.h"

#include <optional>

namespace bpfhunt::world {

struct Helper {
  /// "map_lookup_elem", or "helper300".
  std::string Name;
  /// The argument that it fills, and that which gives the size.
  std::optional<std::pair<unsigned, unsigned>> Fills;
  /// The argument that it hands to its callback, and as which parameter.
  std::optional<std::pair<unsigned, unsigned>> Forwards;
  /// Whether its first argument says how often it calls back.
  bool CountsCallbacks = false;
  /// Whether it never returns if it succeeds.
  bool Leaves = false;
};

Helper describeHelper(uint64_t Number);

} // namespace bpfhunt::world

#endif
