// The families that stress BTF and CO-RE, and what they have in common.

#ifndef BPFHUNT_GENERATORS_TYPES_FAMILIES_FAMILIES_H
#define BPFHUNT_GENERATORS_TYPES_FAMILIES_FAMILIES_H

#include "generators/Generator.h"
#include "generators/choices/Flags.h"
#include "generators/choices/Swarm.h"

namespace bpfhunt {

extern const Family MapsFamily;
extern const Family TypesFamily;
extern const Family CoreFamily;
extern const Family IRFamily;

std::vector<Feature> joinFeatures(ArrayRef<ArrayRef<Feature>> Tables);

/// For Family::Features.
std::vector<StringRef> allFeatureNames(ArrayRef<Feature> Table,
                                       const FlagPolicy &Policy,
                                       const Capabilities &Can);

/// \p Input, with the features that its text and its flags use.
Generated withFeatures(Case Input, const Swarm &Features, const Flags &With);

} // namespace bpfhunt

#endif
