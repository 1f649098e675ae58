// Tells a defect of the BPF backend from one of LLVM's common code, by giving
// the case to the same compiler for x86-64.

#ifndef BPFHUNT_TRIAGE_RANK_OTHERTARGET_H
#define BPFHUNT_TRIAGE_RANK_OTHERTARGET_H

#include "triage/rank/Exposure.h"

namespace bpfhunt {

Expected<OtherTarget> tryOnX86(Judge &J, const Case &C, const Finding &F);

} // namespace bpfhunt

#endif
