// Locates wrong code by mending it: one attribute of one instruction is
// changed, and the code is run again. That takes no compile.

#ifndef BPFHUNT_HARNESS_ORACLES_CALLS_PATCHSEARCH_H
#define BPFHUNT_HARNESS_ORACLES_CALLS_PATCHSEARCH_H

#include "harness/readers/object/BpfObject.h"
#include "harness/verdict/Finding.h"

namespace bpfhunt {

using ObjectTest = function_ref<bool(const BpfObject &)>;

/// One small change of \p Object after which \p IsRight holds, if there is any.
/// \p TriesAny adds the changes that often mend by chance: any other register,
/// offset, constant or operation.
Patch findPatch(const BpfObject &Object, bool TriesAny, ObjectTest IsRight);

} // namespace bpfhunt

#endif
