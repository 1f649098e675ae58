#include "harness/oracles/Oracles.h"

namespace bpfhunt {

Error judgeTypes(const Subject &S, Verdict &V) { return Error::success(); }

} // namespace bpfhunt
