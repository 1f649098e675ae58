// The evaluator's memory: objects of bytes, in either byte order, that know
// which of their bits have a value.

#ifndef BPFHUNT_GENERATORS_MODEL_STORE_H
#define BPFHUNT_GENERATORS_MODEL_STORE_H

#include "generators/model/Program.h"

namespace bpfhunt {

struct Location {
  uint64_t Address = 0;
  /// For a bitfield: its width, and how far from Address it starts.
  unsigned Bits = 0;
  uint64_t BitOffset = 0;

  static Location of(const Member &M, uint64_t Record);
};

class ValueStore {
public:
  explicit ValueStore(bool BigEndian) : BigEndian(BigEndian) {}

  /// The address of a new object, whose bits have no value.
  uint64_t allocate(uint64_t Size);
  uint64_t allocate(StringRef Content);
  /// How many leading bytes of the object at \p Address cover all accesses.
  uint64_t reached(uint64_t Address) const;
  /// Whether the range lies in one object. It counts as an access.
  bool covers(uint64_t Address, uint64_t Size);

  // Each fails outside an object. A load also fails on bits without a value,
  // and on a _Bool that is neither 0 nor 1.
  std::optional<Word> load(Location From, const Type *T);
  bool store(Location To, const Type *T, Word Value);
  bool copy(uint64_t To, uint64_t From, uint64_t Size);
  bool fill(uint64_t To, uint8_t Value, uint64_t Size);

private:
  struct Byte {
    uint8_t Value = 0;
    uint8_t Known = 0;
  };
  struct Object {
    std::vector<Byte> Bytes;
    uint64_t Reached = 0;
  };

  /// Null if the range is not within one object.
  Byte *access(uint64_t Address, uint64_t Size);
  /// Calls \p Visit with each byte of a value, the lowest of the byte's bits
  /// that it uses, a mask of them from there, and their place in the value.
  bool
  forEachPiece(Location At, const Type *T,
               function_ref<void(Byte &, unsigned, uint8_t, unsigned)> Visit);

  bool BigEndian;
  std::vector<Object> Objects;
};

} // namespace bpfhunt

#endif
