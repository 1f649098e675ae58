#include "harness/toolchain/process/ForkServer.h"

#include "llvm/Support/Errno.h"

#include <sys/socket.h>

namespace bpfhunt {

template <typename T> static bool receive(const Descriptor &Socket, T &Value) {
  // libFuzzer's timer interrupts system calls.
  return llvm::sys::RetryAfterSignal(-1, recv, Socket.get(), &Value,
                                     sizeof Value, 0) == sizeof Value;
}

bool ForkServer::start() {
  int Pair[2];
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, Pair))
    return false;
  Socket = Descriptor(Pair[0]);

  // A program that does not become a server prints its version and ends.
  ProcessSpec Serve = Spec;
  Serve.Arguments = {Spec.Arguments[0], "--version"};
  Serve.Environment.push_back(BPFHUNT_SERVE_VARIABLE "=" + Spec.Arguments[0]);
  Serve.Environment.push_back("LD_BIND_NOW=1");
  Request Lasting = kernelLimits(Spec.Limit);
  Lasting.CpuSeconds = 0;
  Server = llvm::expectedToOptional(
               startChild(Serve, Lasting, Streams, Descriptor(Pair[1]).get()))
               .value_or(0);

  char Ready;
  if (Server && !watchChild(Server, Socket.get(), Spec.Limit) &&
      receive(Socket, Ready))
    return true;
  stop();
  return false;
}

void ForkServer::stop() {
  if (!Server)
    return;
  // The server collects its last child and ends when its socket closes.
  shutdown(Socket.get(), SHUT_WR);
  watchChild(Server, Socket.get(), Spec.Limit);
  reapChild(std::exchange(Server, 0));
  ProcessResult Discarded;
  Streams.take(Discarded, Spec.Limit);
}

bool ForkServer::attaches() {
  if (!Server && !Refused)
    Refused = !start();
  return !Refused;
}

std::optional<Started> ForkServer::request(StringRef Message) {
  // A server dies with the thread that started it, so it gets a second life.
  for (int Attempt = 0; Attempt < 2 && attaches(); ++Attempt) {
    Started Run;
    if (send(Socket.get(), Message.data(), Message.size(), MSG_NOSIGNAL) > 0 &&
        receive(Socket, Run))
      return Run;
    stop();
  }
  return std::nullopt;
}

Expected<ProcessResult> ForkServer::run(ArrayRef<std::string> Arguments,
                                        const Limits &Limit) {
  Request Header = kernelLimits(Limit);
  std::string Message(reinterpret_cast<const char *>(&Header), sizeof Header);
  for (const std::string &Word : Arguments)
    (Message += Word) += '\0';

  // The room for a stack is set aside at start-up, and once used stays mapped.
  bool Fits = Message.size() <= MaxRequestBytes &&
              Limit.StackBytes == Spec.Limit.StackBytes;
  if (std::optional<Started> Run = Fits ? request(Message) : std::nullopt) {
    Limits Total = Limit;
    Total.CpuSeconds += Run->CpuSeconds;
    std::optional<Ending> Stopped = watchChild(Run->Child, Socket.get(), Total);
    if (Reply Status; receive(Socket, Status)) {
      Expected<ProcessResult> Result =
          finishChild(Status, Stopped, Streams, Limit);
      // A child that finished just as it was killed might take a request yet.
      if (Stopped && Status.Survives)
        stop();
      return Result;
    }
    stop();
  }
  return runProcess(
      {Arguments, Spec.Folder, Spec.Environment, Limit, Spec.Ruleset});
}

} // namespace bpfhunt
