#include "fuzzers/campaign/Steering.h"

namespace bpfhunt {

static constexpr unsigned MinCases = 12;
static constexpr double MaxSkipPercent = 85;
/// A feature that loses less than this share of its time is left alone.
static constexpr double ToleratedShare = 0.4;

/// How much a family is held back when it brings nothing new. Wrong code shows
/// in no new block, so none is ever left out.
static constexpr double BarrenShare = 0.6;

/// A case of this size takes as long as a hundred others, and those of
/// one family get this share of the time.
static constexpr size_t LargeBytes = 128 << 10;
static constexpr double LargeShare = 0.02;

bool isLarge(const Candidate &C) {
  return C.Made.Input.Source.size() > LargeBytes;
}

/// Two releases differ in most code and in little BTF, and a regression is as
/// likely in either. So a feature that changes this share of its cases is as
/// good as the best.
static constexpr double AmpleChangeRate = 0.04;

void Steering::learn(const Candidate &C, const Yield &Result) {
  ByFamily.add(C.From, Result.Seconds, Result.Gain);
  LargeSeconds[C.From] += isLarge(C) ? Result.Seconds : 0;
  ++All.Cases;
  All.Changed += Result.IsChanged;
  All.Seconds += Result.Seconds;
  for (StringRef Feature : C.Made.Features) {
    Record &R = ByFeature[{C.From, Feature}];
    ++R.Cases;
    R.Changed += Result.IsChanged && !Result.IsStale;
    R.Seconds += Result.Seconds;
    R.StaleSeconds += Result.IsStale ? Result.Seconds : 0;
  }
}

double Steering::Record::changeRate() const {
  return std::min(AmpleChangeRate, Changed / double(Cases + MinCases));
}

/// From 0 to 1: how much time one of its features has lost to old defects. To
/// skip a case that is quicker than most saves little, and may lose as much.
double Steering::staleness(const Candidate &C) {
  double Worst = 0;
  for (StringRef Feature : C.Made.Features) {
    const Record &R = ByFeature[{C.From, Feature}];
    if (R.Cases < MinCases || R.Seconds <= 0)
      continue;
    double Lost =
        (R.StaleSeconds / R.Seconds - ToleratedShare) / (1 - ToleratedShare);
    double Cost = R.Seconds / R.Cases / (All.Seconds / All.Cases);
    Worst = std::max(Worst, Lost * std::min(1.0, Cost));
  }
  return Worst;
}

/// From 0 to 1: how far its best feature is behind the best of all at changing
/// the output. It is 0 while nothing has changed.
double Steering::remoteness(const Candidate &C) {
  if (!All.Changed)
    return 0;
  double Best = 0, Own = 0;
  for (const auto &[Feature, R] : ByFeature)
    Best = std::max(Best, R.changeRate());
  for (StringRef Feature : C.Made.Features) {
    const Record &R = ByFeature[{C.From, Feature}];
    // A feature that has hardly been tried may yet be the best.
    Own = std::max(Own, R.Cases < MinCases ? Best : R.changeRate());
  }
  return Best > 0 ? 1 - Own / Best : 0;
}

bool Steering::skips(const Candidate &C) {
  if (isLarge(C) && LargeSeconds[C.From] > LargeShare * All.Seconds)
    return true;
  double Share = std::max({staleness(C), remoteness(C),
                           BarrenShare * (1 - ByFamily.relativeRate(C.From))});
  // A fresh source each time, since one records all that it is asked.
  Dice = Choices::fromSeed(Dice.bits());
  return Dice.chance(static_cast<unsigned>(MaxSkipPercent * Share));
}

} // namespace bpfhunt
