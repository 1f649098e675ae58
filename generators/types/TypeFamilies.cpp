#include "generators/types/TypeFamilies.h"

#include "generators/types/families/Families.h"

namespace bpfhunt {

ArrayRef<const Family *> typeFamilies() {
  static const Family *const All[] = {&MapsFamily, &TypesFamily, &CoreFamily,
                                      &IRFamily};
  return All;
}

std::vector<Feature> joinFeatures(ArrayRef<ArrayRef<Feature>> Tables) {
  std::vector<Feature> All;
  for (ArrayRef<Feature> Table : Tables)
    llvm::append_range(All, Table);
  return All;
}

std::vector<StringRef> allFeatureNames(ArrayRef<Feature> Table,
                                       const FlagPolicy &Policy,
                                       const Capabilities &Can) {
  std::vector<StringRef> Names = featureNames(Table, Can);
  llvm::append_range(Names, flagFeatures(Policy, Can));
  return Names;
}

Generated withFeatures(Case Input, const Swarm &Features, const Flags &With) {
  Generated Result = {std::move(Input), Features.used()};
  llvm::append_range(Result.Features, With.features());
  return Result;
}

} // namespace bpfhunt
