// What one build makes of a known case. That takes dozens of compiles, so it is
// kept in the user's cache folder, under the build's hash.

#ifndef BPFHUNT_FUZZERS_HITS_EXAMINATION_H
#define BPFHUNT_FUZZERS_HITS_EXAMINATION_H

#include "harness/judge/Judge.h"

#include <map>

namespace bpfhunt {

struct Examination {
  /// Only its findings, refusal, reason and output are set.
  Verdict Result;
  /// The blamed cause of each finding, by its signature.
  std::map<std::string, std::string> Causes;
  /// Verdict::gapFor() each kind, by its name, and for all kinds, by "".
  std::map<std::string, std::string> Gaps;
  /// The case with the headers that it needs.
  Case SelfContained;

  const std::string &gapFor(std::optional<FindingKind> Kind) const {
    return Gaps.at(Kind ? nameOf(*Kind).str() : "");
  }
};

struct ExamineOptions {
  /// Whether a compile that is slow has the full time, and not a search's.
  bool IsPatient = false;
  /// False for a case that fails only now and then.
  bool UsesCache = true;
};

/// \p J has no baseline.
Expected<Examination> examine(Judge &J, const Case &C,
                              const ExamineOptions &Options = {});

} // namespace bpfhunt

#endif
