// The passes over a case's directives: its flags and its calls.

#ifndef BPFHUNT_REDUCERS_REDUCE_DIRECTIVES_H
#define BPFHUNT_REDUCERS_REDUCE_DIRECTIVES_H

#include "reducers/engine/Pass.h"

namespace bpfhunt {

/// A case with one flag removed, or replaced by the usual one.
struct FlagChange {
  std::string Flag;

  Case Changed;
};

/// The target, the processor and the level are never left to defaults, which
/// differ between releases.
std::vector<FlagChange> plainerFlags(const Case &C);

Proposal simplifyFlags(const Case &C);
Proposal dropCalls(const Case &C);

} // namespace bpfhunt

#endif
