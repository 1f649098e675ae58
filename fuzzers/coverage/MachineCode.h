// The x86-64 code of one program or library of a compiler.

#ifndef BPFHUNT_FUZZERS_COVERAGE_MACHINECODE_H
#define BPFHUNT_FUZZERS_COVERAGE_MACHINECODE_H

#include "harness/support/LLVM.h"

#include <memory>
#include <vector>

namespace bpfhunt {

class MachineCode {
public:
  /// Null if \p Path is no ELF file for x86-64.
  static std::unique_ptr<MachineCode> read(StringRef Path);
  ~MachineCode();

  struct Symbol {
    uint64_t Address;
    StringRef Name;
    /// Only such a function is sure to lie among the rest of its source file.
    bool IsStrongGlobal;
  };
  /// The functions that have a name, in the order of their addresses.
  std::vector<Symbol> symbols() const;

  /// Where each function starts, named or not, in order.
  ArrayRef<uint64_t> starts() const { return Starts; }

  bool hasSanitizerCoverage() const { return HasCounters; }

  /// Appends where each basic block of the function at [Begin, End) starts.
  void addBlocks(uint64_t Begin, uint64_t End,
                 std::vector<uint32_t> &Blocks) const;

private:
  struct Parts;
  MachineCode();

  std::unique_ptr<Parts> Own;
  std::vector<uint64_t> Starts;
  StringRef Text;
  uint64_t TextAddress = 0;
  bool HasCounters = false;
};

} // namespace bpfhunt

#endif
