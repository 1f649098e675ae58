// Keeps a timed campaign away from the defects that it already has. Generating
// a case costs a hundredth of compiling it, so cases are skipped by their
// features.

#ifndef BPFHUNT_FUZZERS_CAMPAIGN_STEERING_H
#define BPFHUNT_FUZZERS_CAMPAIGN_STEERING_H

#include "fuzzers/campaign/CaseSource.h"

namespace bpfhunt {

class Steering {
public:
  explicit Steering(uint64_t Seed) : Dice(Choices::fromSeed(Seed)) {}

  void learn(const Candidate &C, double Seconds, bool Stale);

  /// More likely the more time one of its features has lost to old defects, and
  /// never certain: a new defect may hide behind an old one.
  bool skips(const Candidate &C);

private:
  struct Record {
    unsigned Cases = 0;
    double Seconds = 0;
    double StaleSeconds = 0;
  };

  std::map<std::pair<const Family *, StringRef>, Record> ByFeature;
  Choices Dice;
};

} // namespace bpfhunt

#endif
