// What the definitions of families share.

#ifndef BPFHUNT_GENERATORS_FAMILYSUPPORT_H
#define BPFHUNT_GENERATORS_FAMILYSUPPORT_H

#include "generators/Generator.h"
#include "generators/choices/Flags.h"
#include "generators/choices/Swarm.h"

namespace bpfhunt {

/// For Family::Lacks.
inline std::string lacksNothing(const Capabilities &) { return ""; }

std::vector<Feature> joinFeatures(ArrayRef<ArrayRef<Feature>> Tables);
std::vector<Feature> without(ArrayRef<Feature> Table,
                             ArrayRef<StringRef> Names);

/// For Family::Features: those of \p Table and of the flags that the toolchain
/// can compile.
std::vector<StringRef> allFeatureNames(ArrayRef<Feature> Table,
                                       const FlagPolicy &Policy,
                                       const Capabilities &Supported);

/// For Generated::Features: those that a case's text and its flags use.
std::vector<StringRef> usedFeatureNames(const Swarm &Features,
                                        const Flags &With);

} // namespace bpfhunt

#endif
