// A call stack of a compiler, in terms that survive stripping and ASLR.

#ifndef BPFHUNT_HARNESS_TOOLCHAIN_PROCESS_STACK_H
#define BPFHUNT_HARNESS_TOOLCHAIN_PROCESS_STACK_H

#include "harness/support/LLVM.h"

#include <string>
#include <vector>

namespace bpfhunt {

struct Frame {
  /// The file name of the program or library.
  std::string Module;
  /// Where the function starts in the module. A frame read from the log of
  /// another build has the address of the instruction instead, or 0.
  uint64_t Offset = 0;
  /// Qualified, without parameters; empty if it cannot be worked out.
  std::string Function;

  /// Function, or else "module+0xoffset".
  std::string name() const;

  bool operator==(const Frame &) const = default;
};

/// Innermost frame first.
using Stack = std::vector<Frame>;

/// "llvm::Foo<int>::bar(int) const" gives "llvm::Foo::bar".
std::string bareFunctionName(StringRef Demangled);

/// Reads what the preloaded library wrote, and names the frames.
std::vector<Stack> readStacks(StringRef Record);

} // namespace bpfhunt

#endif
