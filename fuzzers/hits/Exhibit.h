// Works out the exhibits of stored findings, once the search is over.

#ifndef BPFHUNT_FUZZERS_HITS_EXHIBIT_H
#define BPFHUNT_FUZZERS_HITS_EXHIBIT_H

#include "fuzzers/store/Store.h"
#include "harness/machines/kernel/Guest.h"

namespace bpfhunt {

/// Lists the object of each finding that has one, as \p T compiles it. Given a
/// \p Machine, it also asks that kernel about all of them, in one boot.
Error exhibitObjects(Store &Findings, const Toolchain &T,
                     const std::optional<Guest> &Machine);

/// Tries findings on every installed release and on the run's \p Own builds,
/// the most urgent first, and starts on no more after \p Seconds. Those that
/// have been tried on all are skipped.
Error exhibitReleases(Store &Findings, ArrayRef<Toolchain> Own, double Seconds);

} // namespace bpfhunt

#endif
