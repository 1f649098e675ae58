#include "fuzzers/campaign/Rarity.h"

namespace bpfhunt {

/// Generating rivals may take this share of the time that judging does.
static constexpr double RivalShare = 0.12;

/// The time that a feature spends on stored defects counts so many times.
static constexpr double StaleFactor = 4;

/// Added to each feature's time, so that a first use decides little.
static constexpr double DoubtSeconds = 0.1;

/// A source of this size takes about twice as long as an empty one.
static constexpr double DoublingBytes = 4 << 10;

void Rarity::learn(const Candidate &C, const Yield &Result) {
  SpareSeconds[C.From] += RivalShare * Result.Seconds;
  for (StringRef Feature : C.Made.Features)
    FeatureSeconds[{C.Made.Input.Lang, Feature}] +=
        Result.Seconds * (Result.IsStale ? StaleFactor : 1);
}

double Rarity::appealOf(const Generated &Made) {
  double Least = INFINITY;
  for (StringRef Feature : Made.Features)
    Least = std::min(Least, FeatureSeconds[{Made.Input.Lang, Feature}]);
  return 1 / (Least + DoubtSeconds) /
         (DoublingBytes + static_cast<double>(Made.Input.Source.size()));
}

bool Rarity::affordsRival(const Family *From, double Seconds) {
  return (SpareSeconds[From] -= Seconds) > 0;
}

} // namespace bpfhunt
