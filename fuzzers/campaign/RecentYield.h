// What each of several ways to search has brought of late, and at what cost.

#ifndef BPFHUNT_FUZZERS_CAMPAIGN_RECENTYIELD_H
#define BPFHUNT_FUZZERS_CAMPAIGN_RECENTYIELD_H

#include <cmath>
#include <map>

namespace bpfhunt {

template <typename Way> class RecentYield {
public:
  void add(Way Taken, double Seconds, double Gain) {
    double Kept = std::exp2(-Seconds / HalfLifeSeconds);
    for (auto &[Each, Own] : Records)
      Own = {Own.Seconds * Kept, Own.Gain * Kept};
    Total = {Total.Seconds * Kept + Seconds, Total.Gain * Kept + Gain};
    Records[Taken].Seconds += Seconds;
    Records[Taken].Gain += Gain;
  }

  double seconds(Way Taken) { return Records[Taken].Seconds; }

  /// Its gain for each second, as a multiple of that of all. One that has
  /// hardly been tried counts as average.
  double relativeRate(Way Taken) {
    if (Total.Gain <= 0)
      return 1;
    const Record &Own = Records[Taken];
    return (Own.Gain / Total.Gain * Total.Seconds + DoubtSeconds) /
           (Own.Seconds + DoubtSeconds);
  }

private:
  static constexpr double HalfLifeSeconds = 30, DoubtSeconds = 1;

  struct Record {
    double Seconds = 0, Gain = 0;
  };
  std::map<Way, Record> Records;
  Record Total;
};

} // namespace bpfhunt

#endif
