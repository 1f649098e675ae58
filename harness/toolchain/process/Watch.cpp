// Holds a child to its limits from outside. Time is CPU time, so that a loaded
// machine makes no hang.

#include "harness/toolchain/process/Child.h"
#include "harness/toolchain/process/Interrupt.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"

#include <poll.h>
#include <unistd.h>

namespace bpfhunt {

static constexpr int PollMilliseconds = 50;
/// A process that uses no CPU for this many polls in a row has stalled.
static constexpr unsigned StallPolls = 30 * 1000 / PollMilliseconds;
/// How long a process may take over its samples.
static constexpr unsigned SamplePolls = 5 * 1000 / PollMilliseconds;

namespace {
struct Usage {
  double CpuSeconds = 0;
  uint64_t MemoryBytes = 0;
  /// The descendant that does the work, when the child is a driver or script.
  pid_t Busiest = 0;
  double BusiestSeconds = -1;
};
} // namespace

static std::string readProc(const Twine &Path) {
  // These files claim to be empty, so they are read as streams.
  auto Buffer = llvm::MemoryBuffer::getFileAsStream("/proc/" + Path);
  return Buffer ? (*Buffer)->getBuffer().str() : "";
}

static void addUsage(pid_t Process, Usage &Total) {
  // The numbers of proc(5)'s fields, less the two up to the command's name.
  enum { UserTime = 11, SystemTime, ChildUserTime, ChildSystemTime, Rss = 21 };
  std::string Stat = readProc(Twine(Process) + "/stat");
  SmallVector<StringRef, 64> Fields;
  llvm::SplitString(StringRef(Stat).rsplit(')').second, Fields);
  if (Fields.size() <= Rss)
    return;
  auto Field = [&](size_t Index) {
    return std::strtod(Fields[Index].data(), nullptr);
  };
  auto Ticks = static_cast<double>(sysconf(_SC_CLK_TCK));
  double Own = (Field(UserTime) + Field(SystemTime)) / Ticks;
  Total.CpuSeconds +=
      Own + (Field(ChildUserTime) + Field(ChildSystemTime)) / Ticks;
  Total.MemoryBytes += static_cast<uint64_t>(Field(Rss)) * getpagesize();
  if (Own > Total.BusiestSeconds) {
    Total.Busiest = Process;
    Total.BusiestSeconds = Own;
  }

  std::string Children =
      readProc(Twine(Process) + "/task/" + Twine(Process) + "/children");
  for (StringRef Word : llvm::split(Children, ' '))
    if (pid_t Id; llvm::to_integer(Word, Id))
      addUsage(Id, Total);
}

static bool becomesReadable(int Fd) {
  pollfd Wait = {Fd, POLLIN, 0};
  return poll(&Wait, 1, PollMilliseconds) > 0;
}

std::optional<Ending> watchChild(pid_t Child, int Done, const Limits &Limit) {
  double LastCpuSeconds = 0;
  unsigned IdlePolls = 0;
  while (!becomesReadable(Done)) {
    Usage Now;
    addUsage(Child, Now);
    IdlePolls = Now.CpuSeconds == LastCpuSeconds ? IdlePolls + 1 : 0;
    LastCpuSeconds = Now.CpuSeconds;

    Ending End;
    if (interrupted())
      End = Ending::Signaled;
    else if (Now.MemoryBytes > Limit.MemoryBytes)
      End = Ending::OutOfMemory;
    else if (Now.CpuSeconds > Limit.CpuSeconds)
      End = Ending::OutOfTime;
    else if (IdlePolls > StallPolls)
      End = Ending::Stalled;
    else
      continue;

    if (Now.Busiest && !interrupted())
      kill(Now.Busiest, SampleSignal);
    for (unsigned I = 0; I < SamplePolls && !interrupted(); ++I)
      if (becomesReadable(Done))
        break;
    kill(-Child, SIGKILL);
    return End;
  }
  return std::nullopt;
}

} // namespace bpfhunt
