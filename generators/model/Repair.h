// Makes a program well defined on its inputs. Only an operation that really
// goes wrong is changed, so a program carries no guard that it does not need.

#ifndef BPFHUNT_GENERATORS_MODEL_REPAIR_H
#define BPFHUNT_GENERATORS_MODEL_REPAIR_H

#include "generators/model/Program.h"
#include "harness/case/Call.h"

namespace bpfhunt {

/// Changes \p P until \p Calls terminate without undefined behaviour, and gives
/// them back with their results. A call that no change can mend, such as one
/// that reaches a trap, is left out. If \p P has moved types, all this holds on
/// them too.
std::vector<Call> settleCalls(Program &P, std::vector<Call> Calls,
                              bool BigEndian);

/// For a program whose inputs are not known: changes \p E so that it neither
/// overflows, nor shifts too far, nor divides by zero. It is an operator of C,
/// and no signed division.
void defineOperation(Program &P, Expr &E);
/// The same for every operator in \p Root.
void defineForAllInputs(Program &P, Expr *Root);

} // namespace bpfhunt

#endif
