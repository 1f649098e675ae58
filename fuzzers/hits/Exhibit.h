// Works out the exhibits of stored findings, once the search is over.

#ifndef BPFHUNT_FUZZERS_HITS_EXHIBIT_H
#define BPFHUNT_FUZZERS_HITS_EXHIBIT_H

#include "fuzzers/store/Store.h"

namespace bpfhunt {

/// Lists the object of each finding that has one, as \p T compiles it. If a
/// kernel is selected, it also asks that about each of them.
Error exhibitObjects(Store &Findings, const Toolchain &T);

} // namespace bpfhunt

#endif
