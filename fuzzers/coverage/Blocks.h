// The basic blocks of the backend in the builtin worker, as listed when it was
// built.

#ifndef BPFHUNT_FUZZERS_COVERAGE_BLOCKS_H
#define BPFHUNT_FUZZERS_COVERAGE_BLOCKS_H

#include "harness/toolchain/Toolchain.h"

namespace bpfhunt {

struct BackendFunction {
  /// Without "libLLVM": "BPFCodeGen".
  std::string Library;
  std::string Source;
  /// Mangled.
  std::string Symbol;
  /// Indexes into BlockTable::Addresses. The first is the function's entry.
  uint32_t Begin = 0, End = 0;
};

struct BlockTable {
  std::vector<BackendFunction> Functions;
  /// In rising order.
  std::vector<uint64_t> Addresses;
};

/// Empty for a toolchain other than `builtin`, and on a processor other than
/// x86-64.
Expected<BlockTable> readBlockTable(const Toolchain &T);

} // namespace bpfhunt

#endif
