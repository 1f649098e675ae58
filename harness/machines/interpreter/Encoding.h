// Which encodings the interpreter runs.

#ifndef BPFHUNT_HARNESS_MACHINES_INTERPRETER_ENCODING_H
#define BPFHUNT_HARNESS_MACHINES_INTERPRETER_ENCODING_H

#include "harness/readers/object/Instruction.h"

namespace bpfhunt {

/// Whether \p I has a meaning of its own, names only r0 to r10, and does not
/// write r10. Fields that it does not use are ignored.
bool isValidEncoding(const Instruction &I);

/// Whether \p I, though not valid in that sense, means something to a kernel.
bool needsLoader(const Instruction &I);

/// Whether \p I loads an incoming argument from above r11, or stores an
/// outgoing one below it. No other instruction may name r11.
bool movesStackArgument(const Instruction &I);

} // namespace bpfhunt

#endif
