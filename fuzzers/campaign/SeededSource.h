// The numbered cases of a seed. Case N is the same whatever the number of jobs,
// and belongs to shard N modulo the number of shards.

#ifndef BPFHUNT_FUZZERS_CAMPAIGN_SEEDEDSOURCE_H
#define BPFHUNT_FUZZERS_CAMPAIGN_SEEDEDSOURCE_H

#include "fuzzers/campaign/CaseSource.h"
#include "fuzzers/campaign/Rarity.h"
#include "fuzzers/campaign/Steering.h"

#include <mutex>
#include <set>

namespace bpfhunt {

class SeededSource : public CaseSource {
public:
  /// Goes on from where \p Record stopped. With a \p Limit, every case of the
  /// shard below it is given out. Without one, cases are steered, and if it \p
  /// SeeksRare, a rival of the same family may take a case's place.
  SeededSource(const RunRecord &Record, std::vector<const Family *> Families,
               const Capabilities &Supported, std::optional<uint64_t> Limit,
               bool SeeksRare = false);

  Expected<std::optional<Candidate>> next(Tally &Count) override;
  void finished(const Candidate &C, const Yield &Result) override;
  void checkpoint(RunRecord &Record) override;

private:
  std::optional<uint64_t> takeNumber();
  Error tryRivals(Candidate &C);

  const std::vector<const Family *> Families;
  const Capabilities Supported;
  const std::optional<uint64_t> Limit;
  const bool SeeksRare;
  const uint64_t Seed;
  const uint64_t Stride;

  std::mutex Lock;
  uint64_t Next;
  /// Left by an earlier run, and given out now.
  std::vector<uint64_t> Owed;
  std::set<uint64_t> Out;
  Steering Steer;
  Rarity Rare;
};

} // namespace bpfhunt

#endif
