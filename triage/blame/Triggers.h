// Some inputs send the backend into memory that is not set, or round a cycle.
// Where it then fails is a matter of chance, so the input names the defect.

#ifndef BPFHUNT_TRIAGE_BLAME_TRIGGERS_H
#define BPFHUNT_TRIAGE_BLAME_TRIGGERS_H

#include "triage/blame/Experiment.h"

namespace bpfhunt {

/// The cause of the failure, if the IR of \p C has such a trigger and is right
/// once that alone is taken out. Otherwise empty.
std::string blameTrigger(Experiment &Try, const Case &C);

} // namespace bpfhunt

#endif
