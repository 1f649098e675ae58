// Keeps a timed campaign away from the defects that it already has, on the
// families that still bring news and, given a baseline, on the features whose
// output differs. Generating a case costs a fraction of compiling it, so cases
// are skipped by their features.

#ifndef BPFHUNT_FUZZERS_CAMPAIGN_STEERING_H
#define BPFHUNT_FUZZERS_CAMPAIGN_STEERING_H

#include "fuzzers/campaign/CaseSource.h"
#include "fuzzers/campaign/RecentYield.h"

namespace bpfhunt {

/// Whether \p C takes as long as a hundred other cases.
bool isLarge(const Candidate &C);

class Steering {
public:
  explicit Steering(uint64_t Seed) : Dice(Choices::fromSeed(Seed)) {}

  void learn(const Candidate &C, const Yield &Result);

  /// But for a large case, it is never certain: a new defect may hide behind an
  /// old one, and a patch may change more than has been seen.
  bool skips(const Candidate &C);

private:
  struct Record {
    unsigned Cases = 0;
    unsigned Changed = 0;
    double Seconds = 0;
    double StaleSeconds = 0;

    /// Changed cases for each case, doubting what few cases say.
    double changeRate() const;
  };

  double staleness(const Candidate &C);
  double remoteness(const Candidate &C);

  std::map<std::pair<const Family *, StringRef>, Record> ByFeature;
  Record All;
  std::map<const Family *, double> LargeSeconds;
  RecentYield<const Family *> ByFamily;
  Choices Dice;
};

} // namespace bpfhunt

#endif
