// Chooses ways from a pointer into the object that it points to.

#ifndef BPFHUNT_GENERATORS_TYPES_BUILDERS_PATHBUILDER_H
#define BPFHUNT_GENERATORS_TYPES_BUILDERS_PATHBUILDER_H

#include "generators/model/Access.h"
#include "generators/types/builders/TypeBuilder.h"

namespace bpfhunt {

ArrayRef<Feature> pathFeatures();

/// What a path is for, which decides where it may end.
enum class PathUse {
  Load,    ///< An integer or a pointer.
  Store,   ///< The same, and not const.
  Address, ///< Anything but a bitfield.
  Query,   ///< A member or element, by constant subscripts alone.
};

/// Zeros lead through first members and elements. None if the way that was
/// chosen does not end at anything fit for \p Use.
std::optional<AccessPath> choosePath(TypeBuilder &Build,
                                     const AccessFunction &F, PathUse Use);

} // namespace bpfhunt

#endif
