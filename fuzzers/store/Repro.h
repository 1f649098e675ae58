// repro.sh: shows a finding with the stock compiler, from any directory.

#ifndef BPFHUNT_FUZZERS_STORE_REPRO_H
#define BPFHUNT_FUZZERS_STORE_REPRO_H

#include "harness/judge/Judge.h"

namespace bpfhunt {

/// The script fails for as long as the defect is there.
std::string reproScript(Judge &J, const Case &C, const Finding &F);

} // namespace bpfhunt

#endif
