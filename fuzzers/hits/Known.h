// Known cases. Signatures and causes hold offsets that change with every build,
// so a defect's lasting identity is its case, replayed on today's compiler.

#ifndef BPFHUNT_FUZZERS_HITS_KNOWN_H
#define BPFHUNT_FUZZERS_HITS_KNOWN_H

#include "fuzzers/store/StoredFinding.h"
#include "harness/judge/Judge.h"

namespace bpfhunt {

struct KnownCase {
  std::string Path;
  Case Input;
  /// What an earlier run made of it; nothing for a plain file.
  std::optional<StoredFinding> Earlier;
  /// Whether it is a plain file that passed in one of the known runs.
  bool PassedBefore = false;
};

struct KnownCases {
  std::vector<KnownCase> Cases;
  /// The folders of earlier findings that cannot be read.
  std::vector<std::string> Unreadable;
  /// The plain files that passed in the earlier runs.
  std::set<std::string> Passing;
};

/// Each path is an earlier run, one finding's folder, a folder of cases or a
/// case. What cannot be read within a folder is left out, with a warning.
Expected<KnownCases> loadKnown(ArrayRef<std::string> Paths);

/// What becomes of a known case today.
struct Replay {
  /// None for a plain file that shows nothing.
  std::vector<StoredFinding> Findings;
  /// What the case shows that it is not known for. It may be new.
  std::vector<Finding> Others;
  /// Why the case is invalid for this build, if it is.
  std::string Invalid;
  /// Whether every oracle that applies passed.
  bool Passes = false;
};

Expected<Replay> replay(Judge &J, const KnownCase &K);

} // namespace bpfhunt

#endif
