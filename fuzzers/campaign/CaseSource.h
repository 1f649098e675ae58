// Where a campaign's cases come from.

#ifndef BPFHUNT_FUZZERS_CAMPAIGN_CASESOURCE_H
#define BPFHUNT_FUZZERS_CAMPAIGN_CASESOURCE_H

#include "fuzzers/store/Summary.h"
#include "generators/Generator.h"
#include "harness/verdict/Verdict.h"

namespace bpfhunt {

struct Candidate {
  Generated Made;
  /// The family and choices that made it; null for a case from elsewhere.
  const Family *From = nullptr;
  std::vector<uint64_t> Choices;
  /// The source's own name for it.
  uint64_t Number = 0;
  /// What it is counted under if it has no family.
  StringRef Origin = "corpus";
  /// Set if the source has judged it already.
  std::optional<Verdict> Judged;
};

/// Every worker calls it, so it is thread-safe.
class CaseSource {
public:
  virtual ~CaseSource() = default;

  /// Nothing when there are no more. Work that yields no candidate, such as
  /// skipped cases, is counted in \p Count.
  virtual Expected<std::optional<Candidate>> next(Tally &Count) = 0;

  /// \p C was judged, in \p Seconds. It is \p Stale if all that it showed was
  /// known already.
  virtual void finished(const Candidate &C, double Seconds, bool Stale) {}

  /// The calling worker will ask for no more.
  virtual void leave() {}

  /// Notes in \p Record what a later run needs to go on from here.
  virtual void checkpoint(RunRecord &Record) {}

  /// Blocks of the backend reached so far, where that is measured.
  virtual uint64_t blocks() { return 0; }
};

} // namespace bpfhunt

#endif
