// Decides which hits are worth reducing, and keeps the store.
//
// Hits are grouped by a key: the signature, the oracle's first idea of the
// cause and, for wrong code, the backend's mode. The first hit of a signature
// is confirmed and stored at once, unreduced, so that no interrupt loses it.
// The first of each key is reduced. One key can hide several defects, so later
// hits are reduced too, ever more rarely. Of a regression, every hit is looked
// at as far as time allows.

#ifndef BPFHUNT_FUZZERS_HITS_HITQUEUE_H
#define BPFHUNT_FUZZERS_HITS_HITQUEUE_H

#include "fuzzers/hits/NeededFeatures.h"
#include "fuzzers/store/Store.h"

#include <deque>
#include <functional>
#include <mutex>

namespace bpfhunt {

/// How much a waiting hit promises.
enum class Novelty { NewSignature, NewKey, Repeat, Backlog };

/// Thread-safe.
class HitQueue {
public:
  using Announce = std::function<void(const StoredFinding &)>;

  /// Takes up the findings in \p Findings, and the work that was left on them.
  /// \p OnNews hears of each reduced finding that is new to the folder.
  HitQueue(Store &Findings, std::string RunId, const Capabilities &Supported,
           Announce OnNews);

  /// Returns whether its key was seen before.
  Expected<bool> report(Judge &J, Hit H, Tally &Count);

  /// The baseline has \p F too, so a hit like it on a case that the baseline
  /// cannot read promises little.
  void noteShared(const Finding &F, const Case &C);

  /// Counts the hits that still wait, or that no finding accounts for.
  void countUnexamined(Tally &Count);

  /// Stores a replayed finding, whose repeats then need no reduction.
  Error addKnown(StoredFinding F);

  /// How many hits wait that promise at least \p Least.
  size_t waiting(Novelty Least);

  /// Reduces the most promising of them, if there is any.
  Error reduceNext(Judge &J, Novelty Least, double Seconds, Tally &Count,
                   double StallSeconds = INFINITY);

  /// Whether a hit waits that lacks the features of every finding with its key.
  bool hasUnexplained();

  /// Blames one of those as it is. If its cause is new, it waits for reduction.
  Error siftNext(Judge &J, Tally &Count);

  /// How many findings the store has, fixed ones aside.
  size_t findings();

  /// Writes \p Record and the counts of hits.
  Error save(const RunRecord &Record);

  static std::string keyOf(const Finding &F, const Case &C);

private:
  struct Bucket {
    uint64_t Hits = 0;
    /// The hit that is looked at next.
    uint64_t NextLook = 1;
    /// The finding that its hits are counted towards, if there is one yet.
    std::string Name;
    uint64_t Uncounted = 0;
    /// Whether its hits have come down to a defect that the baseline has.
    bool IsOld = false;
  };
  struct Job {
    Hit Subject;
    std::string Key;
    /// The unreduced finding that the result replaces, if any.
    std::string Placeholder;
    /// Whether it is known to have no stored cause as it is.
    bool WasBlamed = false;
  };

  void resume(const std::string &Name, const StoredFinding &F);
  void count(const std::string &Key, Bucket &B);
  bool fileUnder(const Finding &Blamed, const std::string &Key);
  Expected<bool> isStored(Judge &J, const Hit &H, const std::string &Key);
  Expected<bool> joinsRegression(Judge &J, Hit H, const std::string &Key);
  bool isOwed(const Job &Work, Novelty Promise);
  void enqueue(Job Work, Novelty Promise, Tally &Count);
  Novelty promiseOf(const Job &Work, bool IsFirst);
  void learnNeeds(const Job &Work);
  Error keepUnreduced(Judge &J, Job Work, Tally &Count);
  Error keep(const Job &Work, ReducedHit Result, Tally &Count);

  const std::string RunId;
  const Capabilities Supported;
  const Announce OnNews;

  std::mutex Lock;
  Store &Findings;
  std::map<std::string, Bucket> Buckets;
  std::set<std::string> Signatures;
  NeededFeatures Needs;
  /// The newest are at the back.
  std::deque<Job> Unexplained;
  std::map<Novelty, std::deque<Job>> Queues;
};

} // namespace bpfhunt

#endif
