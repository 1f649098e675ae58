// Locates wrong code by mending it: one attribute of one instruction is
// changed, and the calls are run again. That takes no compile, so every hit
// gets it.

#ifndef BPFHUNT_HARNESS_ORACLES_CODE_MENDS_H
#define BPFHUNT_HARNESS_ORACLES_CODE_MENDS_H

#include "harness/interpreter/Interpreter.h"

namespace bpfhunt {

constexpr StringRef MisplacedEntry =
    "a jump-table entry that skips the start of its block";

/// What is wrong with \p Object, if one small change makes each of \p Calls
/// return its stated value; otherwise empty.
std::string findMend(const BpfObject &Object, ArrayRef<Call> Calls,
                     InterpreterOptions Options);

} // namespace bpfhunt

#endif
