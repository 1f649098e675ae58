// What the world holds before a program changes it. A byte is made when it is
// first read, to suit that read, and then stays as it is for both interpreters.

#ifndef BPFHUNT_HARNESS_MACHINES_WORLD_WORLD_H
#define BPFHUNT_HARNESS_MACHINES_WORLD_WORLD_H

#include "harness/machines/world/Input.h"
#include "harness/machines/world/SparseBytes.h"

namespace bpfhunt::world {

/// What a reader expects, and so gets unless the input says otherwise.
enum class Sort : uint8_t {
  Integer,
  Flag,   ///< 0 or 1.
  Status, ///< What a call returns, which is most often 0.
  Pointer,
  ArenaPointer,
};

class World {
public:
  World(const Input &In, Places &Names, bool LittleEndian);

  /// \p Bytes is at most 8.
  uint64_t read(uint64_t Place, unsigned Bytes, Sort Expected);
  /// The byte that the input itself gives, if any.
  std::optional<uint8_t> assigned(uint64_t Place) const {
    return Assigned.lookup(Place);
  }
  /// A usable pointer for \p Place to hold.
  static uint64_t pointerAt(uint64_t Place, Sort Kind, Places &Names);

  /// Whether calls change all that a compiler must allow them to, and not only
  /// the buffers that they are known to fill.
  bool isRestless() const { return Seed % 3 == 2; }

  Places &Names;
  const uint64_t Seed;

private:
  uint64_t make(uint64_t Place, unsigned Bytes, Sort Expected);

  bool LittleEndian;
  SparseBytes<uint8_t> Assigned, Made;
};

/// A number of \p Bits that is likely to show a fault: small, at the edge of a
/// narrower type, or anything. \p Random picks it.
uint64_t tellingNumber(uint64_t Random, unsigned Bits);

} // namespace bpfhunt::world

#endif
