// The basic blocks of a compiler that get breakpoints.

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
  struct Module {
    std::string Path;
    /// Its blocks follow those of the module before it, up to this index.
    size_t End;
  };
  std::vector<Module> Modules;
  /// From the base of their module, and in rising order within it.
  std::vector<uint32_t> Addresses;
  /// For each block, whether it is in the instruction selector that all targets
  /// share.
  std::vector<bool> IsGeneric;
  /// Only readBlockTable() knows these.
  std::vector<BackendFunction> Functions;
  /// Whether the compiler has counters of its own, and so needs no blocks.
  bool HasSanitizerCoverage = false;

  bool givesFeedback() const {
    return HasSanitizerCoverage || !Addresses.empty();
  }
};

/// The backend in the worker of `builtin`, by source file. It is empty on a
/// processor other than x86-64.
Expected<BlockTable> readBlockTable(const Toolchain &T);

/// The backend and the generic instruction selector in any build, stripped or
/// not. It is empty if they cannot be found.
Expected<BlockTable> locateBlocks(const Toolchain &T);

} // namespace bpfhunt

#endif
