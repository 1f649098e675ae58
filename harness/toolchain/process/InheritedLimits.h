// The limits that bpfhunt was started under, as by ulimit. A compile that fails
// by one of those tells nothing about the compiler.

#ifndef BPFHUNT_HARNESS_TOOLCHAIN_PROCESS_INHERITEDLIMITS_H
#define BPFHUNT_HARNESS_TOOLCHAIN_PROCESS_INHERITEDLIMITS_H

#include "harness/toolchain/process/Process.h"

namespace bpfhunt {

/// An error that names the limit, if one that is tighter than \p Wanted may be
/// why
/// \p Failed failed.
Error blameInheritedLimit(const ProcessResult &Failed, const Limits &Wanted);

/// " (note: ulimit -n is 12)" for each limit that is too low to work under.
std::string noteOnLowLimits();

} // namespace bpfhunt

#endif
