// Where a campaign's cases come from.

#ifndef BPFHUNT_FUZZERS_CAMPAIGN_CASESOURCE_H
#define BPFHUNT_FUZZERS_CAMPAIGN_CASESOURCE_H

#include "fuzzers/coverage/Feedback.h"
#include "fuzzers/store/Summary.h"
#include "generators/Generator.h"
#include "harness/verdict/Verdict.h"

namespace bpfhunt {

/// How a guided search came by a case.
enum class Strategy { Generate, MutateChoices, MutateIR, MutateFlags };

struct Candidate {
  Generated Made;
  /// The family and choices that made it; null for a case from elsewhere.
  const Family *From = nullptr;
  std::vector<uint64_t> Choices;
  /// The source's own name for it.
  uint64_t Number = 0;
  /// What it is counted under if it has no family.
  StringRef Origin = "corpus";
  Strategy By = Strategy::Generate;
  /// For a mutant, which of its source's lineages it belongs to.
  std::optional<size_t> Lineage;
};

/// What came of judging a candidate.
struct Yield {
  double Seconds = 0;
  /// Whether it failed, and all that it showed was known already.
  bool IsStale = false;
  /// Whether the build under test and its baseline made different things of it.
  bool IsChanged = false;
  /// Whether every oracle was content.
  bool IsClean = false;
  /// The keys of its hits, but for those that take long to show.
  std::vector<std::string> Hits;
  /// How many of its hits were unlike any before.
  unsigned NewHits = 0;
  /// What the compiler showed, if it is observed.
  std::vector<Signal> Signals;
  /// How much that was new it brought, as its source values that.
  double Gain = 0;
};

/// The number of a candidate that is none of a seed's.
constexpr uint64_t Unnumbered = UINT64_MAX;

/// Every worker calls it, so it is thread-safe.
class CaseSource {
public:
  virtual ~CaseSource() = default;

  /// Nothing when there are no more. Work that yields no candidate, such as
  /// skipped cases, is counted in \p Count.
  virtual Expected<std::optional<Candidate>> next(Tally &Count) = 0;

  virtual void finished(const Candidate &C, const Yield &Result) {}

  /// The blocks to set breakpoints on, if it wants signals.
  virtual const BlockTable *observed() const { return nullptr; }

  /// Notes in \p Record what a later run needs to go on from here.
  virtual void checkpoint(RunRecord &Record) {}

  /// Blocks of the backend reached so far, where that is measured.
  virtual uint64_t blocks() { return 0; }
};

} // namespace bpfhunt

#endif
