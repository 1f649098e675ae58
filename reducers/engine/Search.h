// The engine under every pass: it chooses runs of units, tests them in
// parallel, remembers what it has tested and keeps the best case. The result
// does not depend on the number of jobs.

#ifndef BPFHUNT_REDUCERS_ENGINE_SEARCH_H
#define BPFHUNT_REDUCERS_ENGINE_SEARCH_H

#include "reducers/engine/Pass.h"

#include <memory>
#include <set>

namespace llvm {
class ThreadPoolInterface;
} // namespace llvm

namespace bpfhunt {

struct SearchProgress {
  const Case &Best;
  StringRef PassName;
  uint64_t Tests;
  /// Whether Best has changed since the last report.
  bool Improved;
};

struct SearchOptions {
  /// Asked before each test. Once it says so, the best so far is the result.
  std::function<bool()> Stop;
  /// Run the slow passes too, and repeat a round for much smaller gains.
  bool Thorough = false;
  std::function<void(const SearchProgress &)> OnProgress;
};

/// Whether a candidate is still of interest. It may amend the candidate. Calls
/// with different job numbers may be concurrent.
using CandidateTest =
    std::function<Expected<bool>(Case &Candidate, unsigned Job)>;

class Search {
public:
  Search(Case Start, CandidateTest Holds, unsigned Jobs, SearchOptions Options);
  ~Search();

  const Case &best() const { return Best; }
  bool stopped() const { return Options.Stop && Options.Stop(); }

  /// Passes that do more than \p Most are skipped from now on.
  void restrictTo(Effect Most) { Allowed = Most; }
  /// For a case that fails by its very size, of which little can go.
  void sampleUnits() { Patience = 1; }

  /// Tests one candidate, even after a stop, and keeps it if it holds.
  Expected<bool> attempt(Case Candidate, StringRef Name);
  Error run(const Pass &P);
  /// Runs \p Passes in order, round after round, while that pays.
  Error repeat(ArrayRef<Pass> Passes);

private:
  /// The index of the first of \p Batch that holds, which becomes the best.
  Expected<std::optional<size_t>> keepFirst(std::vector<Case> Batch,
                                            StringRef Name);

  Case Best;
  CandidateTest Holds;
  unsigned Jobs;
  SearchOptions Options;
  Effect Allowed = Effect::Rewrites;
  /// After so many failures in a row, a pass starts to skip units.
  unsigned Patience = 150;
  std::set<uint64_t> Tested;
  uint64_t Tests = 0;
  uint64_t Successes = 0;
  /// Its threads must last: a fork server dies with the thread that started it.
  std::unique_ptr<llvm::ThreadPoolInterface> Pool;
};

} // namespace bpfhunt

#endif
