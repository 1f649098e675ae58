#include "harness/toolchain/process/Child.h"

#include "harness/toolchain/process/Confinement.h"
#include "harness/toolchain/process/Interrupt.h"

#include "llvm/ADT/STLExtras.h"

#include <atomic>
#include <cmath>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace bpfhunt {

/// Time for taking samples, before the kernel's own limit strikes.
static constexpr double SpareCpuSeconds = 3, SpareFactor = 1.25;

static std::atomic<double> ChildCpuSeconds;

double totalCpuSeconds() {
  rusage Own;
  getrusage(RUSAGE_SELF, &Own);
  return cpuSecondsOf(&Own) + ChildCpuSeconds;
}

void countChildCpuSeconds(double Seconds) { ChildCpuSeconds += Seconds; }

Descriptor::~Descriptor() {
  if (Fd >= 0)
    close(Fd);
}

Capture::Capture()
    : Out(memfd_create("stdout", MFD_CLOEXEC)),
      Err(memfd_create("stderr", MFD_CLOEXEC)) {}

static std::string readAt(int Fd, size_t Offset, size_t Size) {
  std::string Bytes(Size, '\0');
  if (Size)
    Bytes.resize(std::max<ssize_t>(0, pread(Fd, Bytes.data(), Size, Offset)));
  return Bytes;
}

void Capture::take(ProcessResult &Result, const Limits &Limit) {
  size_t OutSize = lseek(Out.get(), 0, SEEK_END);
  size_t ErrSize = lseek(Err.get(), 0, SEEK_END);
  if (std::max(OutSize, ErrSize) >= Limit.OutputBytes)
    Result.End = Ending::OutOfOutput;
  Result.Stdout = readAt(Out.get(), 0, OutSize);
  size_t Kept = Limit.KeptErrorBytes;
  Result.Stderr = ErrSize <= 2 * Kept
                      ? readAt(Err.get(), 0, ErrSize)
                      : readAt(Err.get(), 0, Kept) + "\n[...]\n" +
                            readAt(Err.get(), ErrSize - Kept, Kept);
  for (auto [Fd, Size] : {std::pair(Out.get(), OutSize), {Err.get(), ErrSize}})
    if (Size && !ftruncate(Fd, 0))
      lseek(Fd, 0, SEEK_SET);
}

Request kernelLimits(const Limits &Limit) {
  return {static_cast<uint64_t>(
              std::ceil(Limit.CpuSeconds * SpareFactor + SpareCpuSeconds)),
          Limit.StackBytes, Limit.OutputBytes};
}

static std::vector<char *> pointersTo(const std::vector<std::string> &Words) {
  std::vector<char *> Pointers;
  for (const std::string &Word : Words)
    Pointers.push_back(const_cast<char *>(Word.c_str()));
  return Pointers;
}

static std::vector<char *>
environmentWith(const std::vector<std::string> &Added) {
  std::vector<char *> Entries = pointersTo(Added);
  for (char **Entry = environ; *Entry; ++Entry)
    if (llvm::none_of(Added, [&](StringRef New) {
          return New.split('=').first == StringRef(*Entry).split('=').first;
        }))
      Entries.push_back(*Entry);
  return Entries;
}

Expected<pid_t> startChild(const ProcessSpec &Spec, const Request &Limit,
                           const Capture &Streams, int Socket) {
  std::vector<char *> Arguments = pointersTo(Spec.Arguments);
  std::vector<char *> Environment = environmentWith(Spec.Environment);
  Arguments.push_back(nullptr);
  Environment.push_back(nullptr);
  Descriptor Nothing(open("/dev/null", O_RDONLY | O_CLOEXEC));
  pid_t Parent = getpid();
  if (Nothing.get() < 0 || Streams.Out.get() < 0 || Streams.Err.get() < 0)
    return makeError("cannot run '" + Spec.Arguments[0] +
                     "': too many open files");

  // posix_spawn can set neither limits nor a death signal, and fork is slow in
  // a large process.
  volatile int Failure = 0;
  pid_t Child = vfork();
  if (Child == 0) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    applyLimits(&Limit, /*Final=*/true);
    if (getppid() == Parent &&
        (Spec.Ruleset < 0 || confineSelf(Spec.Ruleset)) &&
        dup2(Nothing.get(), STDIN_FILENO) >= 0 &&
        dup2(Streams.Out.get(), STDOUT_FILENO) >= 0 &&
        dup2(Streams.Err.get(), STDERR_FILENO) >= 0 &&
        (Socket < 0 || (dup2(Socket, ServerSocket) >= 0 &&
                        !fcntl(ServerSocket, F_SETFD, 0))) &&
        (Spec.Folder.empty() || !chdir(Spec.Folder.c_str())))
      execve(Arguments[0], Arguments.data(), Environment.data());
    Failure = errno;
    _exit(127);
  }
  if (Child > 0 && !Failure)
    return Child;
  std::error_code Code(Child < 0 ? errno : Failure, std::generic_category());
  if (Child > 0)
    reapChild(Child);
  return makeError("cannot run '" + Spec.Arguments[0] + "': " + Code.message());
}

Reply reapChild(pid_t Child) {
  kill(-Child, SIGKILL);
  int Status = 0;
  rusage Usage = {};
  while (wait4(Child, &Status, 0, &Usage) < 0 && errno == EINTR) {
  }
  return {WIFSIGNALED(Status),
          WIFSIGNALED(Status) ? WTERMSIG(Status) : WEXITSTATUS(Status),
          cpuSecondsOf(&Usage)};
}

Expected<ProcessResult> finishChild(const Reply &Status,
                                    std::optional<Ending> Stopped,
                                    Capture &Streams, const Limits &Limit) {
  ChildCpuSeconds += Status.CpuSeconds;
  ProcessResult Result;
  Result.End =
      Stopped.value_or(Status.Signaled ? Ending::Signaled : Ending::Exited);
  Result.Code = Status.Code;
  Result.CpuSeconds = Status.CpuSeconds;
  if (Result.End == Ending::Signaled && Status.Code == SIGXFSZ)
    Result.End = Ending::OutOfOutput;
  Streams.take(Result, Limit);
  if (interrupted())
    return makeError("interrupted");
  return Result;
}

} // namespace bpfhunt
