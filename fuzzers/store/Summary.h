// summary.json: a record for each run whose findings the folder holds, and
// their totals.

#ifndef BPFHUNT_FUZZERS_STORE_SUMMARY_H
#define BPFHUNT_FUZZERS_STORE_SUMMARY_H

#include "harness/toolchain/Build.h"
#include "harness/verdict/Verdict.h"

#include <map>
#include <optional>

namespace bpfhunt {

using Counts = std::map<std::string, uint64_t>;

struct Tally {
  uint64_t Cases = 0;
  /// Generated, but left out by a timed run that steers away from what it has.
  uint64_t Skipped = 0;
  uint64_t Compiles = 0;
  double CpuSeconds = 0;
  Counts Verdicts;
  Counts Families;
  /// By "family/feature".
  Counts Features;
  /// By family: cases with a finding, cases refused, and time spent searching.
  Counts FamilyHits;
  Counts FamilyRefusals;
  std::map<std::string, double> FamilySeconds;
  /// By signature: hits that the stock compiler or the host did not bear out.
  Counts Unconfirmed;
  /// By oracle: the cases that it applies to, and those of them that it skipped
  /// for a reason that is not accounted for.
  Counts OracleCases;
  Counts OracleGaps;
  /// Those again, by "oracle: reason".
  Counts OracleGapReasons;
  /// All skips, by "oracle: reason".
  Counts OracleSkips;
  /// By oracle: wall time in the search, without the case's own compile.
  Counts OracleMicroseconds;

  /// By key: hits that no finding accounts for, since time ran out first.
  Counts Unexamined;
  /// By "file: signature": findings of `check` that have no case to be stored
  /// by.
  Counts Unstored;

  /// With a baseline: cases by their Change.
  Counts Comparisons;
  /// By "kind: signature": the cases with a regression, with a finding that the
  /// baseline alone has, and with one that the baseline does not get right
  /// either.
  Counts Broken, Mended, Shared;
  /// Hits of Broken that were reduced to a case which the baseline gets wrong
  /// too.
  Counts Dismissed;
  /// Over the cases whose objects differ: "instructions" and "stack_bytes",
  /// each with "_before", "_after", and the cases in which it "_grew" and
  /// "_shrank".
  Counts CodeSizes;

  void add(const Tally &Other);
  /// Counts a case, with its oracles and its comparison.
  void countVerdict(const Verdict &V);
  /// What \p F is counted under in Broken and its kin.
  static std::string keyOf(const Finding &F);
};

struct Moment {
  double CpuSeconds = 0;
  uint64_t Cases = 0;
  /// Blocks of the backend reached; 0 where that is not measured.
  uint64_t Blocks = 0;
};

struct RunRecord {
  std::string Id;
  Toolchain Tools;
  uint64_t Seed = 0;
  std::vector<std::string> Generators;
  uint64_t Shard = 0;
  uint64_t Shards = 1;
  Tally Count;
  std::vector<Moment> Timeline;
  /// Known cases that passed, and that named no finding to call fixed.
  std::vector<std::string> PassingCases;
  /// Those that passed in a known run already, and so are no news.
  std::vector<std::string> StillPassing;

  // Where to resume.
  bool Finished = false;
  /// Wall time since the run last started afresh.
  double Seconds = 0;
  uint64_t NextCase = 0;
  /// Cases before NextCase that were not judged.
  std::vector<uint64_t> Unfinished;

  std::optional<Toolchain> Baseline;
  /// How many known cases it was given, and how many of them it has replayed.
  uint64_t KnownCases = 0, Replayed = 0;

  /// When it first started, in UTC: "2026-03-01T22:15:04Z". It may be empty.
  std::string Started;

  /// Whether any case was judged, be it a known one.
  bool hasJudged() const;

  /// Findings can be compared between two runs only if this holds.
  bool hasSameBuilds(const RunRecord &Other) const;
  /// The compiler, and its baseline.
  std::string describeBuilds() const;
};

/// The present time, for RunRecord::Started.
std::string currentTime();

struct Summary {
  std::vector<RunRecord> Runs;

  Tally total() const;
  /// Whether some run has replayed all that was known to it.
  bool hasWholeHistory() const;
  /// "2/4" for each shard that is absent although others of its series are
  /// here.
  std::vector<std::string> missingShards() const;
  /// Takes \p Run in, unless a later state of it is here already.
  void add(RunRecord Run);
};

std::string describeAsJson(const Summary &S);
Expected<Summary> readSummary(StringRef Path);

} // namespace bpfhunt

#endif
