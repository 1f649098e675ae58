// Compares two objects that should be the same to a loader. The order of
// sections and symbols, labels and DWARF make no difference.

#ifndef BPFHUNT_HARNESS_READERS_OBJECT_DIFFERENCE_H
#define BPFHUNT_HARNESS_READERS_OBJECT_DIFFERENCE_H

#include "harness/readers/object/BpfObject.h"

namespace bpfhunt {

struct ObjectDifference {
  /// A difference in one part often brings differences in the later ones.
  enum class Part { Code, Data, Symbols, Types } In;
  /// With no name or number from the objects: "the size of a section".
  std::string What;
  std::string Detail;
};

/// The first difference in each part. What follows from a difference of symbols
/// is left out. The names say where each object came from, as in "with -c".
std::vector<ObjectDifference> compareObjects(const BpfObject &A,
                                             StringRef NameOfA,
                                             const BpfObject &B,
                                             StringRef NameOfB);

} // namespace bpfhunt

#endif
