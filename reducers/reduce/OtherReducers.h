// llvm-reduce and C-Vise, with `bpfhunt check --expect` as their test. Each
// gives a candidate, which is tested like any other.

#ifndef BPFHUNT_REDUCERS_REDUCE_OTHERREDUCERS_H
#define BPFHUNT_REDUCERS_REDUCE_OTHERREDUCERS_H

#include "harness/judge/Judge.h"

namespace bpfhunt {

/// The source of \p C, if the toolchain has no llvm-reduce or that would change
/// the dialect.
Expected<std::string> runLlvmReduce(const Toolchain &T, const Case &C,
                                    const Finding &F);

Expected<std::string> findCvise();
Expected<std::string> runCvise(const Toolchain &T, const Case &C,
                               const Finding &F, unsigned Jobs);

} // namespace bpfhunt

#endif
