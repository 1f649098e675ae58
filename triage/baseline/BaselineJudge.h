// A judge that compiles each case with two builds, and reports only what the
// baseline gets right or cannot read. Whatever asks it, such as a reduction,
// thereby holds "bad here, good there".

#ifndef BPFHUNT_TRIAGE_BASELINE_BASELINEJUDGE_H
#define BPFHUNT_TRIAGE_BASELINE_BASELINEJUDGE_H

#include "harness/judge/Judge.h"

namespace bpfhunt {

/// \p Perturbed is the baseline's createPerturbedCompiler().
std::unique_ptr<Judge> compareWith(std::unique_ptr<Judge> Tested,
                                   std::unique_ptr<Judge> Baseline,
                                   std::unique_ptr<Compiler> Perturbed);

/// \p Tested itself if there is no \p Baseline.
Expected<std::unique_ptr<Judge>>
compareWith(std::unique_ptr<Judge> Tested,
            const std::optional<Toolchain> &Baseline);

/// A plain judge if there is no \p Baseline.
Expected<std::unique_ptr<Judge>>
createJudge(const Toolchain &Tested, const std::optional<Toolchain> &Baseline);

} // namespace bpfhunt

#endif
