// The order in which a maintainer should read findings.

#ifndef BPFHUNT_FUZZERS_STORE_RANKING_H
#define BPFHUNT_FUZZERS_STORE_RANKING_H

#include "fuzzers/store/StoredFinding.h"

namespace bpfhunt {

/// New before known. Within a status, plain C comes first and absurd depth
/// last, and then silent wrong output before loud failures.
void rankFindings(std::vector<StoredFinding> &Findings);

} // namespace bpfhunt

#endif
