// Spreads numbered jobs over threads, each with a judge of its own.

#ifndef BPFHUNT_CLI_WORKERS_H
#define BPFHUNT_CLI_WORKERS_H

#include "harness/judge/Judge.h"

namespace bpfhunt {

/// Calls \p Job for each number below \p Count, on up to \p Threads threads, of
/// which the calling one uses \p First. The first error, or an interrupt, stops
/// them all.
Error forEachJob(Judge &First, unsigned Threads, size_t Count,
                 function_ref<Error(Judge &, size_t)> Job);

/// \p First, and further judges like it that \p Owned keeps, \p Count in all.
Expected<std::vector<Judge *>>
judgesLike(Judge &First, unsigned Count,
           std::vector<std::unique_ptr<Judge>> &Owned);

} // namespace bpfhunt

#endif
