// The parts that write CO-RE accesses and queries, and uses of maps. Each
// function has a pointer to a root, from which its accesses start. Nothing else
// reaches the memory behind that pointer.

#ifndef BPFHUNT_GENERATORS_PROGRAMS_ACCESSES_ACCESSES_H
#define BPFHUNT_GENERATORS_PROGRAMS_ACCESSES_ACCESSES_H

#include "generators/programs/parts/Parts.h"

namespace bpfhunt {

// Features.cpp

/// Every form of access and of map, and the natural forms of their types.
std::vector<Feature> accessFeatures();
/// accessFeatures(), and what only C has a way to say.
std::vector<Feature> accessFeaturesOfC();
/// For a family that is about other code: leaves out the forms whose values the
/// evaluator does not know, since each of them costs a function its calls.
std::vector<Feature> amongOtherCode(ArrayRef<Feature> Table);
/// Turns off the features that a relocation for another system rules out.
void keepPortable(Swarm &Features);

// Roots.cpp

/// Decides how the case marks its records, and defines its maps.
void declareTypesAndMaps(Author &A);
/// Gives the function its first parameter, and the root of its accesses.
void declareRoot(Author &A);
/// The memory that a call gives to that parameter.
Argument writeRootArgument(Author &A);
/// Makes the finished \p Inner static, and gives a function that calls it.
Function &writeCallerOf(Author &A, Function &Inner);

// Paths.cpp

/// What a path is for, which decides where it may end.
enum class PathUse {
  Load,    ///< An integer or a pointer.
  Store,   ///< The same, and not const.
  Address, ///< Anything but a bitfield.
  Query,   ///< A member or element, by constant subscripts alone.
};

struct Access {
  /// Null if the way that was chosen ends at nothing that is fit for its use.
  Expr *Place = nullptr;
  bool InBuiltin = false;

  /// \p Use of the place, within __builtin_preserve_access_index if need be.
  Expr *around(Builder &B, Expr *Use) const {
    return InBuiltin ? B.wrapper("__builtin_preserve_access_index($0)", Use)
                     : Use;
  }
  Expr *address(Builder &B) const { return around(B, B.addressOf(Place)); }
};

/// Zeros lead through first members and elements.
/// With \p Fixed, no side effect can change which place it is.
Access writePath(Author &A, PathUse Use, bool Fixed = false);
/// Now and then an integer field that meets these needs, and otherwise null.
Expr *writeAccessedPlace(Author &A, const Needs &For);

// Reads.cpp

/// The value of \p From, as an integer.
Expr *readOf(Author &A, const Access &From);
/// An integer that comes from an access or a query. Zeros give `p->m0`.
Expr *writeAccessValue(Author &A);

// Effects.cpp

Stmt *writeAccessStatement(Author &A);
Stmt *writeMapUse(Author &A);

// ../Core.cpp

/// The body of a function that is mostly accesses.
Block writeAccesses(Author &A);

// MovedTypes.cpp

/// Gives the finished program the types of another system: members moved,
/// padded, resized and removed, and enumerators renumbered.
void moveTypes(Author &A);

} // namespace bpfhunt

#endif
