// For those who want a case's object, and no verdict on it.

#ifndef BPFHUNT_HARNESS_TOOLCHAIN_COMPILEOBJECT_H
#define BPFHUNT_HARNESS_TOOLCHAIN_COMPILEOBJECT_H

#include "harness/object/BpfObject.h"
#include "harness/toolchain/Compiler.h"

namespace bpfhunt {

/// Null if \p C does not compile to a BPF object that can be read.
Expected<std::unique_ptr<BpfObject>> compileObject(Compiler &Compile,
                                                   const Case &C);

} // namespace bpfhunt

#endif
