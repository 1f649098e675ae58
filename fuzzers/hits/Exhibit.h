// Works out the exhibits of stored findings, once the search is over.

#ifndef BPFHUNT_FUZZERS_HITS_EXHIBIT_H
#define BPFHUNT_FUZZERS_HITS_EXHIBIT_H

#include "fuzzers/store/Store.h"

namespace bpfhunt {

/// Lists the object of each finding that has one, as \p T compiles it. If a
/// kernel is selected, it also asks that about each of them.
Error exhibitObjects(Store &Findings, const Toolchain &T);

/// Tries findings on every installed release and on the run's \p Own builds,
/// the most urgent first, and starts on no more after \p Seconds. Those that
/// have been tried on all are skipped.
Error exhibitReleases(Store &Findings, ArrayRef<Toolchain> Own, double Seconds);

} // namespace bpfhunt

#endif
