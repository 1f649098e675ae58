// A campaign: workers that replay known cases, judge new ones and reduce what
// they find, until the cases or the time run out.

#ifndef BPFHUNT_FUZZERS_CAMPAIGN_CAMPAIGN_H
#define BPFHUNT_FUZZERS_CAMPAIGN_CAMPAIGN_H

#include "fuzzers/campaign/CaseSource.h"
#include "fuzzers/hits/HitQueue.h"
#include "fuzzers/hits/Known.h"
#include "harness/support/Stopwatch.h"

#include <condition_variable>

namespace bpfhunt {

struct Progress {
  Tally Count;
  /// Wall time since this process began the campaign, and the cases since then.
  double Seconds = 0;
  uint64_t Cases = 0;
  size_t Findings = 0;
  size_t Waiting = 0;
  /// How many known cases are yet to be replayed.
  size_t ToReplay = 0;
};

/// Hears from a campaign, one call at a time.
class Observer {
public:
  virtual ~Observer() = default;
  /// A few times a second.
  virtual void progress(const Progress &Now) = 0;
  virtual void found(const StoredFinding &F) = 0;
};

struct CampaignPlan {
  /// A fresh record, or the one to resume.
  RunRecord Record;
  Capabilities Supported;
  unsigned Jobs = 1;
  /// Wall time, including Record.Seconds. Without it, the source must end.
  std::optional<double> Seconds;
  std::vector<KnownCase> Known;
  /// The optional oracles that every case gets. The others get their share.
  std::vector<std::string> Oracles;
};

class Campaign {
public:
  Campaign(CampaignPlan Plan, CaseSource &Source, Store &Findings,
           Observer &Watcher);

  /// An interrupt is no error: everything found is stored, and the record says
  /// where to resume.
  Error run();

  const RunRecord &record() const { return Record; }

private:
  Error work();
  /// Its compiler reports to \p Seen, if that is not null.
  Expected<std::unique_ptr<Judge>> createJudge(Feedback *Seen) const;
  Error replayKnown(Judge &J, Tally &Count);
  /// Returns whether there was a case.
  Expected<bool> searchOnce(Judge &J, Feedback *Seen, Tally &Count);
  Error sift(Judge &J, Tally &Count);
  Error reduceOnce(Judge &J, Novelty Least, Tally &Count);
  std::optional<Novelty> reductionDue();
  double remaining() const;
  bool isReplaying() const { return Record.Replayed < Record.KnownCases; }
  void commit(Tally &Count);
  void update();

  const CampaignPlan Plan;
  CaseSource &Source;
  Observer &Watcher;
  std::mutex WatcherLock;
  HitQueue Hits;
  /// It starts again once the known cases have been replayed.
  Stopwatch Time;
  const double CpuSecondsBefore;

  std::mutex Lock;
  std::condition_variable Changed;
  RunRecord Record;
  unsigned Working = 0;
  size_t NextKnown = 0;
  double ReducingSeconds = 0;
  unsigned Reductions = 0;
  /// The first error, which stops every worker.
  std::string Failure;
  std::atomic<double> SiftingSeconds = 0;
  std::atomic<bool> Failed = false;
};

} // namespace bpfhunt

#endif
