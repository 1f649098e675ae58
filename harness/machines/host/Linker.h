// Turns a native object into a job for the runner. With no system linker or
// loader involved, nothing in the object runs by itself: no constructor, no
// ifunc resolver, no program interpreter.

#ifndef BPFHUNT_HARNESS_MACHINES_HOST_LINKER_H
#define BPFHUNT_HARNESS_MACHINES_HOST_LINKER_H

#include "harness/case/Call.h"
#include "harness/machines/host/runner/Job.h"

namespace bpfhunt {

struct Layout {
  /// Page-aligned, and far enough below 2 GB for the small code model.
  uint64_t Base;
  /// The bytes left unused around each variable and argument.
  uint64_t Gap;
};

/// \p Object is x86-64 code that is not position-independent. An error says
/// what about it cannot be run.
Expected<std::string> linkJob(StringRef Object, ArrayRef<Call> Calls,
                              const Prototypes &Types, Layout Where);

} // namespace bpfhunt

#endif
