// What helps a reader to judge a finding, but takes compiles to work out. It is
// kept with the finding, so that a report only has to read it.

#ifndef BPFHUNT_FUZZERS_STORE_EXHIBITS_H
#define BPFHUNT_FUZZERS_STORE_EXHIBITS_H

#include "harness/machines/kernel/KernelVerdict.h"
#include "triage/bisect/Releases.h"
#include "triage/rank/Exposure.h"

namespace bpfhunt {

/// All are about the reduced case. Each is empty until it is worked out.
struct Exhibits {
  /// The object's code or BTF, whichever is at fault.
  std::string Listing;
  /// Oldest first. Of each toolchain, only the release is kept.
  std::vector<ReleaseVerdict> Releases;
  std::optional<KernelVerdict> Kernel;
  std::optional<Exposure> Exposed;

  /// Takes from \p Other, which is about the same case, what is missing here.
  void complete(Exhibits Other);
};

llvm::json::Value toJSON(const ReleaseVerdict &V);
bool fromJSON(const llvm::json::Value &Value, ReleaseVerdict &V,
              llvm::json::Path Where);

} // namespace bpfhunt

#endif
