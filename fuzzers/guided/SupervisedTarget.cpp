#include "fuzzers/guided/SupervisedTarget.h"
#include "harness/support/Text.h"
#include "harness/toolchain/process/Interrupt.h"
#include <poll.h>
#include <sys/socket.h>

namespace bpfhunt {

static constexpr unsigned MaxFailuresInARow = 3;
static constexpr int PollMilliseconds = 100;
/// One input takes a few compiles of two seconds each, at most.
static constexpr unsigned PatiencePolls = 120 * 1000 / PollMilliseconds;

Error SupervisedTarget::start() {
  int Pair[2];
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, Pair))
    return llvm::errorCodeToError(llvm::errnoAsErrorCode());
  Socket = Descriptor(Pair[0]);
  Request Lasting = kernelLimits(Spec.Limit);
  Lasting.CpuSeconds = 0;
  // With its first seed again, it would take the same way to its death.
  ProcessSpec Now = Spec;
  if (Starts++)
    Now.Arguments.push_back("-seed=0");
  Now.Environment.push_back(std::string(SupervisedVariable) + "=1");
  return startChild(Now, Lasting, Streams, Descriptor(Pair[1]).get())
      .moveInto(Child);
}

std::string SupervisedTarget::stop() {
  if (!Child)
    return "";
  // It removes its scratch folders when its socket closes.
  shutdown(Socket.get(), SHUT_WR);
  pollfd Wait = {Socket.get(), POLLRDHUP, 0};
  poll(&Wait, 1, 10 * PollMilliseconds);
  reapChild(std::exchange(Child, 0));
  ProcessResult Said;
  Streams.take(Said, Spec.Limit);
  return Said.Stderr;
}

std::optional<TargetReport> SupervisedTarget::receive() {
  pollfd Wait = {Socket.get(), POLLIN, 0};
  for (unsigned Polls = 0; poll(&Wait, 1, PollMilliseconds) <= 0; ++Polls)
    if (interrupted() || Polls > PatiencePolls)
      return std::nullopt;
  static thread_local std::vector<char> Buffer(2 * MaxEntryBytes);
  ssize_t Size = recv(Socket.get(), Buffer.data(), Buffer.size(), 0);
  return TargetReport::decode(
      {Buffer.data(), size_t(std::max<ssize_t>(Size, 0))});
}

Expected<TargetReport> SupervisedTarget::next() {
  std::string Said;
  for (unsigned I = 0; I < MaxFailuresInARow && !interrupted(); ++I) {
    if (Child)
      send(Socket.get(), "", 1, MSG_NOSIGNAL);
    else if (Error E = start())
      return E;
    if (std::optional<TargetReport> B = receive()) {
      countChildCpuSeconds(B->CpuSeconds);
      return std::move(*B);
    }
    Said = stop();
  }
  return makeError("'" + Spec.Arguments[0] + "' keeps stopping: " +
                   oneLine(StringRef(Said).take_back(300)));
}

} // namespace bpfhunt
