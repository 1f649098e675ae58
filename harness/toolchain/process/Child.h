// What runProcess() and the fork server share: starting a child, keeping its
// output, and holding it to its limits.

#ifndef BPFHUNT_HARNESS_TOOLCHAIN_PROCESS_CHILD_H
#define BPFHUNT_HARNESS_TOOLCHAIN_PROCESS_CHILD_H

#include "harness/toolchain/preload/Protocol.h"
#include "harness/toolchain/process/Process.h"

#include <optional>
#include <sys/types.h>
#include <utility>

namespace bpfhunt {

/// Owns a file descriptor.
class Descriptor {
public:
  explicit Descriptor(int Fd = -1) : Fd(Fd) {}
  Descriptor(Descriptor &&Other) : Fd(std::exchange(Other.Fd, -1)) {}
  Descriptor &operator=(Descriptor &&Other) {
    std::swap(Fd, Other.Fd);
    return *this;
  }
  ~Descriptor();

  int get() const { return Fd; }

private:
  int Fd;
};

/// A child's standard output and error, in memory.
struct Capture {
  Capture();
  /// Moves what was written into \p Result, and starts afresh.
  void take(ProcessResult &Result, const Limits &Limit);

  Descriptor Out;
  Descriptor Err;
};

/// The limits that the kernel enforces on a child.
Request kernelLimits(const Limits &Limit);

/// Starts a child in a process group of its own, which Ctrl-C does not reach.
/// It is killed when the calling thread ends. \p Socket, if any, becomes its
/// ServerSocket.
Expected<pid_t> startChild(const ProcessSpec &Spec, const Request &Limit,
                           const Capture &Streams, int Socket = -1);

/// Kills the child's group and collects the child.
Reply reapChild(pid_t Child);

/// Waits until \p Done is readable, or until \p Child and its descendants meet
/// a limit, which is returned. They are then sampled and killed.
std::optional<Ending> watchChild(pid_t Child, int Done, const Limits &Limit);

/// Adds to totalCpuSeconds() what a child that lives on has reported.
void countChildCpuSeconds(double Seconds);

/// Puts together what is known of a child that has ended.
Expected<ProcessResult> finishChild(const Reply &Status,
                                    std::optional<Ending> Stopped,
                                    Capture &Streams, const Limits &Limit);

} // namespace bpfhunt

#endif
