// Turns a hit into a finding that a maintainer can trust: shown by the stock
// compiler, reduced, and blamed.

#ifndef BPFHUNT_FUZZERS_HITS_CONFIRM_H
#define BPFHUNT_FUZZERS_HITS_CONFIRM_H

#include "fuzzers/store/StoredFinding.h"
#include "generators/Generator.h"
#include "harness/judge/Judge.h"

#include <cmath>

namespace bpfhunt {

/// The CPU time that a search gives each compile. Hangs are confirmed later.
constexpr double SearchSeconds = 2;

/// Whether it takes the compiler's whole limit to show a finding of this kind.
bool isCostly(FindingKind K);

/// One finding on one case.
struct Hit {
  Finding What;
  Case Input;
  const Family *From = nullptr;
  std::vector<uint64_t> Choices;
  uint64_t Depth = 0;
  double CpuSeconds = 0;
  /// The named features that the generator used.
  std::vector<StringRef> Features;
};

/// The record of \p H as it stands, with \p Output as the compiler's words. Its
/// cause is the oracle's, or else the signature.
StoredFinding recordOf(const Hit &H, Judge &J, StringRef Output);

/// The record of \p H if the stock command shows it, and the host agrees with
/// the values that a generator stated. It is intermittent unless every try
/// shows it. A baseline has to fail on none.
/// If the record \p IsProvisional, the first try that shows it is the last.
Expected<std::optional<StoredFinding>> confirmHit(Judge &J, const Hit &H,
                                                  bool IsProvisional = false);

struct ReductionLimits {
  Capabilities Supported;
  /// For each step.
  double Seconds;
  /// Choices are shrunk no further once the case has hardly shrunk for so long.
  double StallSeconds = INFINITY;
};

struct ReducedHit {
  /// Nothing if no form of the hit is confirmed, or if it is old.
  std::optional<StoredFinding> Record;
  /// Whether it came down to a case that the baseline gets wrong too.
  bool IsOld = false;
};

/// The smallest form of \p H that confirmHit() accepts, with its cause. Other
/// defects met on the way go to \p OnOther.
Expected<ReducedHit> reduceHit(Judge &J, const Hit &H,
                               const ReductionLimits &Limit,
                               function_ref<void(Hit)> OnOther);

} // namespace bpfhunt

#endif
