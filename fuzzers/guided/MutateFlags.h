// Gives a case flags that real builds have and the generators leave out. None
// of them changes what a program means, so its CALL lines stay true.

#ifndef BPFHUNT_FUZZERS_GUIDED_MUTATEFLAGS_H
#define BPFHUNT_FUZZERS_GUIDED_MUTATEFLAGS_H

#include "generators/choices/Choices.h"
#include "harness/case/Case.h"

namespace bpfhunt {

/// \p C is in C or IR. A flag that it has already is not added again.
Case withMoreFlags(Case C, Choices &Dice);

} // namespace bpfhunt

#endif
