#include "generators/FamilySupport.h"

#include "llvm/ADT/STLExtras.h"

namespace bpfhunt {

std::vector<Feature> joinFeatures(ArrayRef<ArrayRef<Feature>> Tables) {
  std::vector<Feature> All;
  for (ArrayRef<Feature> Table : Tables)
    llvm::append_range(All, Table);
  return All;
}

std::vector<Feature> without(ArrayRef<Feature> Table,
                             ArrayRef<StringRef> Names) {
  std::vector<Feature> Rest = Table;
  llvm::erase_if(Rest, [&](const Feature &F) {
    return llvm::is_contained(Names, F.Name);
  });
  return Rest;
}

std::vector<StringRef> allFeatureNames(ArrayRef<Feature> Table,
                                       const FlagPolicy &Policy,
                                       const Capabilities &Supported) {
  std::vector<StringRef> Names = featureNames(Table, Supported);
  llvm::append_range(Names, flagFeatures(Policy, Supported));
  return Names;
}

std::vector<StringRef> usedFeatureNames(const Swarm &Features,
                                        const Flags &With) {
  std::vector<StringRef> Names = Features.used();
  llvm::append_range(Names, With.features());
  return Names;
}

} // namespace bpfhunt
