// repro.sh: shows a finding with the stock compiler, from any directory.

#ifndef BPFHUNT_FUZZERS_STORE_REPRO_H
#define BPFHUNT_FUZZERS_STORE_REPRO_H

#include "harness/case/Case.h"
#include "harness/toolchain/Toolchain.h"
#include "harness/verdict/Verdict.h"

namespace bpfhunt {

/// The script fails for as long as the defect is there.
std::string reproScript(const Toolchain &T, const Case &C, const Finding &F);

} // namespace bpfhunt

#endif
