#include "fuzzers/hits/NeededFeatures.h"

namespace bpfhunt {

void NeededFeatures::learn(const std::string &Key, const Hit &H,
                           const std::string &Name) {
  FindingsByKey[Key].insert(Name);
  std::erase_if(Common.try_emplace({Name, H.From}, H.Features).first->second,
                [&](StringRef Feature) {
                  return !llvm::is_contained(H.Features, Feature);
                });
}

bool NeededFeatures::explains(const std::string &Key, const Hit &H) const {
  auto Met = FindingsByKey.find(Key);
  return Met != FindingsByKey.end() &&
         llvm::any_of(Met->second, [&](const std::string &Name) {
           auto Needed = Common.find({Name, H.From});
           return Needed != Common.end() &&
                  llvm::all_of(Needed->second, [&](StringRef Feature) {
                    return llvm::is_contained(H.Features, Feature);
                  });
         });
}

} // namespace bpfhunt
