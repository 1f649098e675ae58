#include "harness/toolchain/process/Process.h"

#include "harness/support/Files.h"
#include "harness/toolchain/process/Child.h"

#include <sys/syscall.h>
#include <unistd.h>

namespace bpfhunt {

Expected<ProcessResult> runProcess(const ProcessSpec &Spec) {
  Capture Streams;
  Expected<pid_t> Child = startChild(Spec, kernelLimits(Spec.Limit), Streams);
  if (!Child)
    return Child.takeError();
  Descriptor Done(static_cast<int>(syscall(SYS_pidfd_open, *Child, 0)));
  if (Done.get() < 0) {
    std::string Why = llvm::errnoAsErrorCode().message();
    reapChild(*Child);
    return makeError("cannot watch a process (Linux 5.3 is needed): " + Why);
  }
  std::optional<Ending> Stopped = watchChild(*Child, Done.get(), Spec.Limit);
  return finishChild(reapChild(*Child), Stopped, Streams, Spec.Limit);
}

Expected<ProcessResult> runSupervised(ProcessSpec Spec) {
  if (access(Spec.Arguments[0].c_str(), X_OK))
    return makeError("cannot run '" + Spec.Arguments[0] +
                     "': " + llvm::errnoAsErrorCode().message());
  Spec.Arguments.insert(Spec.Arguments.begin(), resourcePath("supervise"));
  return runProcess(Spec);
}

} // namespace bpfhunt
