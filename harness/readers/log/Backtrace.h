// Reads the backtrace that LLVM, a sanitizer or a debugger printed.

#ifndef BPFHUNT_HARNESS_READERS_LOG_BACKTRACE_H
#define BPFHUNT_HARNESS_READERS_LOG_BACKTRACE_H

#include "harness/toolchain/process/Stack.h"

namespace bpfhunt {

/// The first backtrace in \p Text, without the frames of the signal handler.
Stack readBacktrace(StringRef Text);

bool isFrame(StringRef Line);

} // namespace bpfhunt

#endif
