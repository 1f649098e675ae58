// The same types as another system might have them: members moved, padded,
// resized and removed, and enumerators renumbered. Functions that use nothing
// but CO-RE accesses mean the same on both.

#ifndef BPFHUNT_GENERATORS_TYPES_BUILDERS_MOVEDTYPES_H
#define BPFHUNT_GENERATORS_TYPES_BUILDERS_MOVEDTYPES_H

#include "generators/choices/Choices.h"
#include "generators/model/Access.h"

#include <set>

namespace bpfhunt {

class MovedTypes {
public:
  MovedTypes(Choices &Source, ArrayRef<AccessFunction> Functions);

  /// The other system's version of \p T. What is behind a pointer changes only
  /// if it has a name.
  const Type *of(const Type *T);

  /// How many bytes behind p the accesses of \p F can reach there.
  uint64_t extentOf(const AccessFunction &F);

private:
  const Type *move(const Type &T);
  const Type *moveRecord(const Type &Record);
  const Type *resize(const Type *T);

  Choices &Source;
  TypeTable Types;
  std::map<const Type *, const Type *> Moved;
  /// The members that some path names, and those that one reads or writes.
  std::set<const Member *> Named, Touched;
};

} // namespace bpfhunt

#endif
