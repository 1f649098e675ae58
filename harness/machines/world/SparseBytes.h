// Bytes at any addresses, most of which hold nothing.

#ifndef BPFHUNT_HARNESS_MACHINES_WORLD_SPARSEBYTES_H
#define BPFHUNT_HARNESS_MACHINES_WORLD_SPARSEBYTES_H

#include "llvm/ADT/DenseMap.h"

#include <array>
#include <optional>

namespace bpfhunt::world {

template <typename T> class SparseBytes {
public:
  std::optional<T> &operator[](uint64_t Address) {
    return Words[Address / 8][Address % 8];
  }
  std::optional<T> lookup(uint64_t Address) const {
    auto Found = Words.find(Address / 8);
    return Found == Words.end() ? std::nullopt : Found->second[Address % 8];
  }

private:
  llvm::DenseMap<uint64_t, std::array<std::optional<T>, 8>> Words;
};

/// How far byte \p Index of a number of \p Bytes is shifted in that number.
inline unsigned shiftOfByte(unsigned Index, unsigned Bytes, bool LittleEndian) {
  return 8 * (LittleEndian ? Index : Bytes - 1 - Index);
}

} // namespace bpfhunt::world

#endif
