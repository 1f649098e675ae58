// The part of a reduction that edits the source, whatever the test is.

#ifndef BPFHUNT_REDUCERS_REDUCE_SOURCE_H
#define BPFHUNT_REDUCERS_REDUCE_SOURCE_H

#include "reducers/engine/Search.h"

namespace bpfhunt {

/// Runs the passes of the case's language while that pays.
Error reduceSource(Search &S);

/// \p C without the definitions that nothing uses, as far as \p Holds agrees.
Expected<Case> withoutUnusedDefinitions(const Case &C, CandidateTest Holds);

/// Gives the result short names and a plain layout, if it survives that.
Error polishSource(Search &S);

} // namespace bpfhunt

#endif
