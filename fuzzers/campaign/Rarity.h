// Chooses among several generated cases of a family the one to compile.
//
// A feature that rests on two or three others is used by one case in hundreds,
// and most defects need such a feature and one more. Generating a case costs a
// fraction of compiling it, so several are generated, and the one whose rarest
// feature has had the least time is taken.

#ifndef BPFHUNT_FUZZERS_CAMPAIGN_RARITY_H
#define BPFHUNT_FUZZERS_CAMPAIGN_RARITY_H

#include "fuzzers/campaign/CaseSource.h"

namespace bpfhunt {

class Rarity {
public:
  void learn(const Candidate &C, const Yield &Result);

  /// Higher for a case that has a neglected feature, and for a small one.
  double appealOf(const Generated &Made);

  /// Whether there is time to generate one more rival in \p From, after the
  /// last one took \p Seconds.
  bool affordsRival(const Family *From, double Seconds);

private:
  /// The printers of C and IR take other ways through the compiler.
  std::map<std::pair<Language, StringRef>, double> FeatureSeconds;
  std::map<const Family *, double> SpareSeconds;
};

} // namespace bpfhunt

#endif
