// The places of the world that a program runs in, and their names.
//
// The world is flat memory that never ends. Each argument, result of a call and
// global has a window of 4 GB, and so has whatever a pointer in the world leads
// to. A window follows from a name alone, so an input means the same for any
// build of a program.

#ifndef BPFHUNT_HARNESS_MACHINES_WORLD_PLACES_H
#define BPFHUNT_HARNESS_MACHINES_WORLD_PLACES_H

#include "harness/support/LLVM.h"

#include "llvm/ADT/DenseMap.h"

namespace bpfhunt::world {

/// Where a pointer into a window points, with room on both sides.
constexpr uint64_t Origin = 0x40000000;
/// No access is defined this close to null.
constexpr uint64_t NullPage = 4096;
/// A packet is in the first window, since a context gives it 32-bit addresses.
constexpr uint64_t PacketStart = Origin;
/// A legacy packet load reads this far behind its context.
constexpr uint64_t LegacyPacket = 0x10000000;

/// One step of SplitMix64.
inline uint64_t mix(uint64_t A, uint64_t B) {
  uint64_t X = (A ^ B * 0xd6e8feb86659fd93) + 0x9e3779b97f4a7c15;
  X = (X ^ X >> 30) * 0xbf58476d1ce4e5b9;
  X = (X ^ X >> 27) * 0x94d049bb133111eb;
  return X ^ X >> 31;
}

/// \p Name with each character that means something in an input as %XX.
std::string escapeName(StringRef Name);

class Places {
public:
  /// The eight bytes that hold the value called \p Name: "arg1",
  /// "ktime_get_ns#2".
  uint64_t root(const Twine &Name);
  /// The first byte of the global with the symbol \p Name.
  uint64_t global(StringRef Name) {
    return pointee(root("@" + escapeName(Name)));
  }
  /// Where a pointer that is stored at \p Place leads, unless an input says
  /// otherwise.
  uint64_t pointee(uint64_t Place);

  bool isRoot(uint64_t Place) const;
  /// "arg1[8][16]" is 16 bytes into what the pointer at byte 8 of the first
  /// argument's object leads to.
  std::string nameOf(uint64_t Place) const;
  std::optional<uint64_t> parse(StringRef Name);

private:
  struct Window {
    /// Empty unless it is that of a root.
    std::string Name;
    uint64_t Pointer = 0;
  };
  llvm::DenseMap<uint64_t, Window> Windows;
};

} // namespace bpfhunt::world

#endif
