// Runs the CALL lines of a C case natively. The case is a stranger's: its code
// runs only inside the runner, under seccomp and limits.

#ifndef BPFHUNT_HARNESS_MACHINES_HOST_HOST_H
#define BPFHUNT_HARNESS_MACHINES_HOST_HOST_H

#include "harness/case/Call.h"
#include "harness/case/Prototype.h"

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
  Status Kind = Status::Inexpressible;
  std::string Reason;
  /// If Known, one for each call.
  std::vector<HostValue> Values;
  /// False if optimization may change which stand-ins are called, as it does
  /// for a function declared `pure`.
  bool CallsAreFixed = true;
};

/// How hard the host is asked.
enum class Scrutiny {
  /// Unoptimized, with sanitizers. The values are those of a little-endian
  /// machine.
  Sanitized,
  /// Also optimized, which exposes undefined behaviour that no sanitizer sees,
  /// and shown not to depend on byte order if the case is big-endian.
  CrossChecked,
};

/// \p Object is x86-64 code. \p Types has each function of \p Calls, and the
/// calls fit them.
Expected<Reference> runOnHost(StringRef Object, ArrayRef<Call> Calls,
                              const Prototypes &Types);

} // namespace bpfhunt

#endif
