// Ties the registers of several checks together with FileCheck's variables, so
// that they match only instructions which feed each other.

#ifndef BPFHUNT_TRIAGE_EXPORT_CAPTURES_H
#define BPFHUNT_TRIAGE_EXPORT_CAPTURES_H

#include "harness/support/LLVM.h"

#include <string>
#include <vector>

namespace bpfhunt {

/// \p Checks leave their registers open, and are among \p Open, which has a
/// check for each line of an output. \p Exact is the same with its registers.
/// If \p WithSources is set, the instructions that give them their operands are
/// checked too. Empty if they are not found.
std::vector<std::string> withCaptures(ArrayRef<std::string> Checks,
                                      ArrayRef<std::string> Open,
                                      ArrayRef<std::string> Exact,
                                      bool WithSources);

} // namespace bpfhunt

#endif
