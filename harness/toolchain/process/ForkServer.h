// Runs one program many times, paying for its start-up once. Every run starts
// from the same state.

#ifndef BPFHUNT_HARNESS_TOOLCHAIN_PROCESS_FORKSERVER_H
#define BPFHUNT_HARNESS_TOOLCHAIN_PROCESS_FORKSERVER_H

#include "harness/toolchain/process/Child.h"

namespace bpfhunt {

class ForkServer {
public:
  /// Only the first argument of \p Spec is used. The preloaded library is in
  /// its environment.
  explicit ForkServer(ProcessSpec Spec) : Spec(std::move(Spec)) {}
  ~ForkServer() { stop(); }

  /// False for a script or a static program, which run() then spawns.
  bool attaches();

  /// Like runProcess(). The first of \p Arguments is the program.
  Expected<ProcessResult> run(ArrayRef<std::string> Arguments,
                              const Limits &Limit);

private:
  bool start();
  void stop();
  std::optional<Started> request(StringRef Message);

  ProcessSpec Spec;
  Capture Streams;
  Descriptor Socket;
  pid_t Server = 0;
  bool Refused = false;
};

} // namespace bpfhunt

#endif
