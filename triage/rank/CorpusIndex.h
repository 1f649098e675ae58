// Reads what a folder's index.jsonl has on record about one of its cases, which
// spares measuring it again on every release.

#ifndef BPFHUNT_TRIAGE_RANK_CORPUSINDEX_H
#define BPFHUNT_TRIAGE_RANK_CORPUSINDEX_H

#include "triage/bisect/Releases.h"
#include "triage/rank/Exposure.h"

namespace bpfhunt {

struct IndexEntry {
  /// Oldest first.
  std::vector<ReleaseVerdict> Releases;
  std::optional<Exposure> Exposed;
  /// The address of an upstream report or fix.
  std::string Report;
};

/// Empty unless the index beside \p Path has that case with a defect of this
/// \p Kind, or of any if there is none.
IndexEntry lookUpInIndex(StringRef Path, std::optional<FindingKind> Kind);

} // namespace bpfhunt

#endif
