// BPF comes in both byte orders.

#ifndef BPFHUNT_HARNESS_READERS_OBJECT_BYTEORDER_H
#define BPFHUNT_HARNESS_READERS_OBJECT_BYTEORDER_H

#include "llvm/ADT/bit.h"

namespace bpfhunt {

inline llvm::endianness byteOrderOf(bool LittleEndian) {
  return LittleEndian ? llvm::endianness::little : llvm::endianness::big;
}

} // namespace bpfhunt

#endif
