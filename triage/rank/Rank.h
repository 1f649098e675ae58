// How urgent a finding is, and why.

#ifndef BPFHUNT_TRIAGE_RANK_RANK_H
#define BPFHUNT_TRIAGE_RANK_RANK_H

#include "triage/bisect/Releases.h"
#include "triage/rank/Exposure.h"

namespace bpfhunt {

struct RankReason {
  /// A few words for a table; empty if the reason is not worth a place there.
  std::string Brief;
  std::string Sentence;
  int Points = 0;
};

struct Rank {
  std::vector<RankReason> Reasons;
  /// Whether a baseline or an earlier release gets the case right, and the
  /// newest does not.
  bool IsRegression = false;

  /// Higher is more urgent.
  int score() const;
  /// "silent, broke in 21, needs -O0".
  std::string brief() const;
  /// All the reasons as a paragraph.
  std::string explanation() const;
};

/// \p Row is oldest first, and may be empty.
Rank rankOf(const Finding &F, ArrayRef<ReleaseVerdict> Row,
            const Exposure &Exposed, bool IsReported);

/// The keys "score", "reasons" and "brief".
llvm::json::Object keysOf(const Rank &R);

} // namespace bpfhunt

#endif
