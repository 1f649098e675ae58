// Runs the CALL lines of a C case natively. The case is a stranger's: its code
// runs only inside the runner, under seccomp and limits.

#ifndef BPFHUNT_HARNESS_HOST_HOST_H
#define BPFHUNT_HARNESS_HOST_HOST_H

#include "harness/interpreter/Prototype.h"
#include "harness/toolchain/Compiler.h"

namespace bpfhunt {

struct HostValue {
  /// Cut to the return type.
  uint64_t Result = 0;
  /// As Execution::Observed.
  uint64_t Observed = 0;
  /// The loads and stores of a sanitized build: a measure of its work.
  uint64_t Accesses = 0;
};

struct Reference {
  enum class Status {
    Known,
    /// The case or one of its calls is at fault.
    Undefined,
    /// The host cannot build it, or its answer would not be BPF's.
    Inexpressible,
  };
  Status Is = Status::Inexpressible;
  std::string Reason;
  /// If Known, one for each call.
  std::vector<HostValue> Values;
  /// False if optimization may change which stand-ins are called, as it does
  /// for a function declared `pure`.
  bool CallsAreFixed = true;
};

enum class HostBuild {
  /// -O0 with UBSan, and checks of bounds and of uninitialized values.
  Sanitized,
  /// The same without UBSan, whose checked arithmetic hides from
  /// MemorySanitizer that an operand is uninitialized.
  MemoryOnly,
  Optimized,
};

/// The flags of \p C that bear on what its source means.
std::vector<std::string> languageFlags(const Case &C);

/// Compiles \p C with its languageFlags() and \p Flags, using the clang of the
/// release that bpfhunt was built with.
Expected<Compilation> compileOnHost(const Case &C, ArrayRef<std::string> Flags);

/// \p Types has each function that \p C calls, and the calls fit them.
Expected<Reference> runOnHost(const Case &C, const Prototypes &Types,
                              HostBuild Build);

} // namespace bpfhunt

#endif
