// The two units that a case is linked from.

#ifndef BPFHUNT_HARNESS_ORACLES_LINK_UNITS_H
#define BPFHUNT_HARNESS_ORACLES_LINK_UNITS_H

#include "harness/artifacts/Artifacts.h"

namespace bpfhunt {

struct Units {
  Artifacts &First, &Second;
  /// What the second unit calls the first one's symbols, if it is its twin.
  /// Nothing if the two are parts of one program.
  std::optional<StringRef> Suffix;
};

/// With `-DPART=1` among the flags of \p Made, the other unit is the same
/// source with `-DPART=2`. Any other case is linked with its twin: a copy whose
/// global symbols and relocated types have other names.
Units unitsOf(Artifacts &Made);

/// The object that libbpf's linker makes of the two.
Artifacts &linkObjects(Artifacts &A, Artifacts &B);

/// The one object that the code generator makes of the optimized modules of
/// \p All, which are one or two.
Artifacts &linkModules(ArrayRef<Artifacts *> All);

} // namespace bpfhunt

#endif
