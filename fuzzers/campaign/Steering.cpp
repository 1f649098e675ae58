#include "fuzzers/campaign/Steering.h"

namespace bpfhunt {

static constexpr unsigned MinCases = 12;
static constexpr double MaxSkipPercent = 85;
/// A feature that loses less than this share of its time is left alone.
static constexpr double ToleratedShare = 0.4;

void Steering::learn(const Candidate &C, double Seconds, bool Stale) {
  for (StringRef Feature : C.Made.Features) {
    Record &R = ByFeature[{C.From, Feature}];
    ++R.Cases;
    R.Seconds += Seconds;
    R.StaleSeconds += Stale ? Seconds : 0;
  }
}

bool Steering::skips(const Candidate &C) {
  double Worst = 0;
  for (StringRef Feature : C.Made.Features)
    if (const Record &R = ByFeature[{C.From, Feature}];
        R.Cases >= MinCases && R.Seconds > 0)
      Worst = std::max(Worst, R.StaleSeconds / R.Seconds);
  if (Worst <= ToleratedShare)
    return false;
  // A fresh source each time, since one records all that it is asked.
  Dice = Choices::fromSeed(Dice.bits());
  return Dice.chance(static_cast<unsigned>(
      MaxSkipPercent * (Worst - ToleratedShare) / (1 - ToleratedShare)));
}

} // namespace bpfhunt
