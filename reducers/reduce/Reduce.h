// Reduces a failing case while one finding's signature holds.

#ifndef BPFHUNT_REDUCERS_REDUCE_REDUCE_H
#define BPFHUNT_REDUCERS_REDUCE_REDUCE_H

#include "harness/judge/Judge.h"
#include "reducers/engine/Search.h"

namespace bpfhunt {

struct ReduceOptions : SearchOptions {
  /// Called once for each other signature that a candidate shows, by one job at
  /// a time. The finding is not confirmed.
  std::function<void(const Case &, const Finding &)> OnOtherFinding;
  /// Whether C-Vise goes over the result too.
  bool UsesCvise = false;
};

struct Reduced {
  /// Formatted, and judged as the file that text() gives, under the full
  /// limits. It is the input if nothing smaller holds.
  Case Best;
  /// The finding as Best shows it.
  Finding Shown;
  /// Why only edits that keep the case's meaning were made; otherwise empty.
  std::string Restriction;
};

/// \p Judges are on one toolchain, and each makes one job. An error is a broken
/// environment or an interrupt; OnProgress has then had the best case so far.
Expected<Reduced> reduceCase(const Case &C, const Finding &F,
                             ArrayRef<Judge *> Judges,
                             const ReduceOptions &Options = {});

} // namespace bpfhunt

#endif
