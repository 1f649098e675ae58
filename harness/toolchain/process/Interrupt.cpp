#include "harness/toolchain/process/Interrupt.h"

#include <atomic>
#include <csignal>

namespace bpfhunt {

static std::atomic<bool> Interrupted;

void catchInterrupts() {
  struct sigaction Action = {};
  Action.sa_handler = [](int) { Interrupted = true; };
  Action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &Action, nullptr);
  sigaction(SIGTERM, &Action, nullptr);
  // nohup leaves SIGHUP ignored.
  struct sigaction Old;
  if (!sigaction(SIGHUP, nullptr, &Old) && Old.sa_handler != SIG_IGN)
    sigaction(SIGHUP, &Action, nullptr);
}

bool interrupted() { return Interrupted; }

} // namespace bpfhunt
