// All that decides one run of a program: the functions that are called, a seed
// for the world, and the values that differ from what the seed gives.

#ifndef BPFHUNT_HARNESS_MACHINES_WORLD_INPUT_H
#define BPFHUNT_HARNESS_MACHINES_WORLD_INPUT_H

#include "harness/machines/world/Places.h"

namespace bpfhunt::world {

struct Assignment {
  uint64_t Place = 0;
  /// From 1 to 8.
  uint8_t Bytes = 8;
  uint64_t Value = 0;
};

struct Input {
  /// Escaped symbols. They are called in turn, and statics keep their values.
  std::vector<std::string> Functions;
  uint64_t Seed = 0;
  /// Where two overlap, the later counts.
  std::vector<Assignment> Assignments;

  void assign(Assignment New);

  /// "parse seed=3 arg2=0x7 arg1[76]:4=0x5 map_lookup_elem#2=0x0".
  std::string print(const Places &Names) const;
  static Expected<Input> parse(StringRef Text, Places &Names);
};

} // namespace bpfhunt::world

#endif
