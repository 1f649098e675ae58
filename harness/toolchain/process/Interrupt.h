// Ctrl-C and SIGTERM as a flag that long-running work polls.

#ifndef BPFHUNT_HARNESS_TOOLCHAIN_PROCESS_INTERRUPT_H
#define BPFHUNT_HARNESS_TOOLCHAIN_PROCESS_INTERRUPT_H

namespace bpfhunt {

/// From now on SIGINT, SIGTERM and SIGHUP set interrupted(). Every process that
/// is running or started after that is killed and reported as an error.
void catchInterrupts();

bool interrupted();

} // namespace bpfhunt

#endif
