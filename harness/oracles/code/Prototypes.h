// Where the prototypes of a case's functions come from. An object without debug
// info has none.

#ifndef BPFHUNT_HARNESS_ORACLES_CODE_PROTOTYPES_H
#define BPFHUNT_HARNESS_ORACLES_CODE_PROTOTYPES_H

#include "harness/interpreter/Prototype.h"
#include "harness/toolchain/Compiler.h"

namespace bpfhunt {

/// Reads the text of IR of any release. \p FromClang says that an argument
/// which is not `noundef` is a record in disguise.
Prototypes readIRPrototypes(StringRef IR, bool FromClang = false);

/// Reads plain declarations at file scope, without preprocessing. It may miss
/// some or be misled, so it can acquit a compiler but never convict one.
Prototypes guessCPrototypes(StringRef Source);

/// The prototypes of \p C by the front end, which costs a compile if it is C.
/// Empty if the front end refuses it.
Expected<Prototypes> exactPrototypes(const Case &C, Compiler &Compile);

} // namespace bpfhunt

#endif
