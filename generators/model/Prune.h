// Removes what a program declares and never uses, so that a shrunk case shows
// only what matters.

#ifndef BPFHUNT_GENERATORS_MODEL_PRUNE_H
#define BPFHUNT_GENERATORS_MODEL_PRUNE_H

#include "generators/model/Program.h"
#include "harness/case/Call.h"

namespace bpfhunt {

/// Drops unused variables, labels, static and extern functions, and parameters
/// along with their arguments, in \p Calls too. Maps stay.
void prune(Program &P, std::vector<Call> &Calls);

} // namespace bpfhunt

#endif
