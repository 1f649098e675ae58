// The value of --time.

#ifndef BPFHUNT_CLI_DURATION_H
#define BPFHUNT_CLI_DURATION_H

#include "harness/support/LLVM.h"

namespace bpfhunt {

/// The seconds in "90", "10min", "1h30m", or Slurm's "1:00:00", "30:00" and
/// "1-12:00".
Expected<double> parseDuration(StringRef Text);

} // namespace bpfhunt

#endif
