// Which encodings the interpreter runs.

#ifndef BPFHUNT_HARNESS_INTERPRETER_ENCODING_H
#define BPFHUNT_HARNESS_INTERPRETER_ENCODING_H

#include "harness/object/Instruction.h"

namespace bpfhunt {

/// Whether \p I has a meaning of its own, names only r0 to r10, and does not
/// write r10. Fields that it does not use are ignored.
bool isValidEncoding(const Instruction &I);

/// Whether \p I, though not valid in that sense, means something to a kernel.
bool needsLoader(const Instruction &I);

} // namespace bpfhunt

#endif
