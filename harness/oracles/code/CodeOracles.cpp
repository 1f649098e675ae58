#include "harness/oracles/Oracles.h"

namespace bpfhunt {

Error judgeCode(const Subject &S, Verdict &V) { return Error::success(); }

} // namespace bpfhunt
