// One symptom, such as a wrong result, has common causes and rare ones, and
// there is no time to blame every hit. A defect needs the features that all of
// its hits have used, so a hit that lacks those of every defect met so far is
// the one to look at.

#ifndef BPFHUNT_FUZZERS_HITS_NEEDEDFEATURES_H
#define BPFHUNT_FUZZERS_HITS_NEEDEDFEATURES_H

#include "fuzzers/hits/Confirm.h"

namespace bpfhunt {

class NeededFeatures {
public:
  /// \p H, which is generated and has \p Key, came down to the finding \p Name.
  void learn(const std::string &Key, const Hit &H, const std::string &Name);

  /// Whether \p H has all that some finding with \p Key is thought to need.
  bool explains(const std::string &Key, const Hit &H) const;

private:
  /// By the finding and the family, since each family has its own features.
  std::map<std::pair<std::string, const Family *>, std::vector<StringRef>>
      Common;
  std::map<std::string, std::set<std::string>> FindingsByKey;
};

} // namespace bpfhunt

#endif
