// Locates wrong code by mending it: one attribute of one instruction is
// changed, and the calls are run again. That takes no compile.

#ifndef BPFHUNT_HARNESS_ORACLES_CALLS_PATCHSEARCH_H
#define BPFHUNT_HARNESS_ORACLES_CALLS_PATCHSEARCH_H

#include "harness/machines/interpreter/Interpreter.h"
#include "harness/verdict/Finding.h"

namespace bpfhunt {

/// One small change of \p Object that makes each of \p Calls return its stated
/// value, if there is any. \p TriesAny adds the changes that often do so by
/// chance: any other register, offset, constant or operation.
Patch findPatch(const BpfObject &Object, ArrayRef<Call> Calls,
                InterpreterOptions Options, bool TriesAny);

} // namespace bpfhunt

#endif
