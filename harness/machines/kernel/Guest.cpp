#include "harness/machines/kernel/Guest.h"

#include "harness/machines/kernel/RamDisk.h"
#include "harness/support/Files.h"
#include "harness/support/Text.h"
#include "harness/toolchain/process/Child.h"
#include "harness/toolchain/process/Interrupt.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

#include <poll.h>
#include <sys/socket.h>

namespace bpfhunt {

namespace fs = llvm::sys::fs;

/// CPU time for a boot, and for init to end a job after it is told to.
static constexpr double BootSeconds = 90, GraceSeconds = 10;
/// A guest that waits uses little CPU time, so each limit also holds for this
/// multiple of it in wall time.
static constexpr double WallFactor = 30;
static constexpr int PollMilliseconds = 50;
/// On a busy host, an emulated Linux now and then dies while it boots.
static constexpr unsigned BootAttempts = 3;

namespace {
struct KernelFiles {
  std::string Image, Qemu, Init;
};
} // namespace

static KernelFiles Selected;

std::string defaultKernelImage() {
  llvm::SmallString<128> Data(StringRef(std::getenv("XDG_DATA_HOME")));
  if (Data.empty() && llvm::sys::path::home_directory(Data))
    Data += "/.local/share";
  return joinPath(Data, "bpfhunt/kernels/default/vmlinuz");
}

Error selectKernel(StringRef Image) {
  constexpr size_t BootMagicOffset = 0x202;
  auto File = llvm::MemoryBuffer::getFile(Image, /*IsText=*/false,
                                          /*RequiresNullTerminator=*/false);
  if (!File)
    return makeError("--kernel: cannot read '" + Image +
                     "': " + File.getError().message() +
                     "; scripts/fetch-kernel gets Debian's kernel");
  if (!(*File)->getBuffer().substr(BootMagicOffset).starts_with("HdrS"))
    return makeError("--kernel: '" + Image +
                     "' is not an x86 bzImage; fetch-kernel gets Debian's");
  auto Qemu = llvm::sys::findProgramByName("qemu-system-x86_64");
  if (!Qemu)
    return makeError("--kernel needs qemu-system-x86_64 on PATH; Debian's "
                     "package is qemu-system-x86");
  Expected<std::string> Init = readFile(resourcePath("guest-init"));
  if (!Init)
    return makeError("this bpfhunt was built without --kernel: " +
                     toString(Init.takeError()));
  Selected = {absolutePath(Image), absolutePath(*Qemu), std::move(*Init)};
  return Error::success();
}

const std::string &selectedKernel() { return Selected.Image; }

/// One run of QEMU.
class Guest::Emulator {
public:
  ~Emulator() { stop(); }

  Error start();
  GuestAnswer run(GuestJobKind Kind, ArrayRef<StringRef> Parts,
                  double CpuSeconds);
  bool isRunning() const { return Process != 0; }
  /// Whether it ended by itself, and was not given up on.
  bool hasExited() const { return HasExited; }

private:
  Mailbox &box() { return *reinterpret_cast<Mailbox *>(Shared.data()); }
  Error shareMemory();
  void ring(char Byte) { send(Bell.get(), &Byte, 1, MSG_NOSIGNAL); }
  double countCpuSeconds();
  bool awaitJob(double CpuSeconds);
  std::string stop();

  std::unique_ptr<ScratchFolder> Scratch;
  fs::mapped_file_region Shared;
  Capture Console;
  Descriptor Bell;
  pid_t Process = 0;
  bool HasExited = false;
  double CountedSeconds = 0;
};

Error Guest::Emulator::shareMemory() {
  Expected<fs::file_t> Opened = fs::openNativeFileForReadWrite(
      Scratch->file("mailbox"), fs::CD_CreateNew, fs::OF_None);
  if (!Opened)
    return Opened.takeError();
  Descriptor File(*Opened);
  std::error_code Failure = fs::resize_file(File.get(), GuestMailboxBytes);
  if (!Failure)
    Shared = {File.get(), fs::mapped_file_region::readwrite, GuestMailboxBytes,
              0, Failure};
  return Failure ? makeError("--kernel: cannot share memory with QEMU: " +
                             Failure.message())
                 : Error::success();
}

Error Guest::Emulator::start() {
  if (Error E = ScratchFolder::create().moveInto(Scratch))
    return E;
  if (Error E = writeFile(Scratch->file("disk"), makeRamDisk(Selected.Init)))
    return E;
  if (Error E = shareMemory())
    return E;
  int Pair[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, Pair))
    return makeError("--kernel: too many open files");
  Bell = Descriptor(Pair[0]);
  Descriptor Far(Pair[1]);

  // Self-tests and mitigations only slow a guest that has one program.
  std::string CommandLine =
      "console=ttyS0 quiet panic=-1 oops=panic mitigations=off nokaslr "
      "cryptomgr.notests nowatchdog no_timer_check init_on_alloc=0 "
      "rcupdate.rcu_expedited=1 -- " GUEST_MARK;
  std::string Device = "ivshmem-plain,memdev=mailbox,addr=" GUEST_MAILBOX_SLOT;
  // clang-format off
  ProcessSpec Spec{
      {Selected.Qemu, "-nodefaults", "-no-user-config", "-no-reboot",
       "-accel", "tcg,tb-size=256", "-m", "1024",
       "-nic", "none", "-display", "none",
       "-serial", "stdio", "-serial", "chardev:bell",
       "-chardev", formatv("socket,id=bell,fd={0}", int(ServerSocket)),
       "-object", formatv("memory-backend-file,id=mailbox,mem-path=mailbox,"
                          "share=on,size={0}", int(GuestMailboxBytes)),
       "-device", Device,
       "-kernel", Selected.Image, "-initrd", "disk", "-append", CommandLine},
      Scratch->path()};
  // clang-format on
  Request Lasting = kernelLimits(Spec.Limit);
  Lasting.CpuSeconds = 0;
  return startChild(Spec, Lasting, Console, Far.get()).moveInto(Process);
}

/// The time that QEMU has used, which is added to that of the command.
double Guest::Emulator::countCpuSeconds() {
  clockid_t Clock;
  timespec Now;
  if (!clock_getcpuclockid(Process, &Clock) && !clock_gettime(Clock, &Now)) {
    double Seconds = double(Now.tv_sec) + double(Now.tv_nsec) / 1e9;
    countChildCpuSeconds(Seconds - std::exchange(CountedSeconds, Seconds));
  }
  return CountedSeconds;
}

/// Whether the job came to an end within the limit.
bool Guest::Emulator::awaitJob(double CpuSeconds) {
  double Limit = countCpuSeconds() + CpuSeconds;
  double IdlePolls = CpuSeconds * WallFactor * 1000 / PollMilliseconds;
  while (box().Over != box().Posted) {
    if (HasExited || interrupted() || countCpuSeconds() > Limit ||
        IdlePolls < 0)
      return false;
    pollfd Wait = {Bell.get(), POLLIN, 0};
    char Rings[16];
    if (poll(&Wait, 1, PollMilliseconds) <= 0)
      --IdlePolls;
    else
      HasExited = recv(Bell.get(), Rings, sizeof Rings, 0) <= 0;
  }
  std::atomic_thread_fence(std::memory_order_acquire);
  countCpuSeconds();
  return true;
}

/// Gives the line of the console, or of QEMU itself, that best says what went
/// wrong.
std::string Guest::Emulator::stop() {
  if (!Process)
    return "";
  countCpuSeconds();
  reapChild(std::exchange(Process, 0));
  ProcessResult Said;
  Console.take(Said, {});
  for (StringRef Line : splitLines(Said.Stdout))
    if (containsAny(Line, {"BUG", "Oops", "panic", "init cannot"}))
      return oneLine(Line.trim());
  return !Said.Stderr.empty() ? oneLine(StringRef(Said.Stderr).trim())
         : HasExited          ? "it ended without a word"
                              : "it hung";
}

GuestAnswer Guest::Emulator::run(GuestJobKind Kind, ArrayRef<StringRef> Parts,
                                 double CpuSeconds) {
  Mailbox &Box = box();
  size_t Used = sizeof(Mailbox);
  for (auto [Index, Part] : llvm::enumerate(Parts)) {
    if (Index == GuestMaxParts || Part.size() > GuestMailboxBytes - Used)
      return {.Stopped = "the case is too large for the guest"};
    llvm::copy(Part, Shared.data() + Used);
    Used += Box.PartSizes[Index] = Part.size();
  }
  Box.Kind = Kind;
  Box.PartCount = Parts.size();
  Box.AnswerSize = 0;
  std::atomic_thread_fence(std::memory_order_release);
  Box.Posted = Box.Posted + 1;
  ring('!');

  GuestAnswer Answer{.Stopped = "the kernel stopped"};
  if (!awaitJob(CpuSeconds)) {
    constexpr char ControlC = 3;
    ring(ControlC);
    if (!awaitJob(GraceSeconds))
      Answer.LastWords = stop();
  }
  StringRef Text(Box.Answer,
                 std::min<size_t>(Box.AnswerSize, GuestAnswerBytes));
  // A line without its end was cut short.
  for (StringRef Line : splitLines(Text.take_front(Text.rfind('\n') + 1))) {
    if (Line.consume_front("end")) {
      Answer.Stopped = oneLine(Line.trim());
      break;
    }
    Answer.Lines.push_back(Line.str());
  }
  return Answer;
}

Guest::Guest() = default;
Guest::~Guest() = default;

Guest &Guest::ofThisThread() {
  static thread_local Guest Own;
  return Own;
}

Error Guest::boot() {
  GuestAnswer Hello;
  for (unsigned Attempt = 1; BootFailure.empty(); ++Attempt) {
    Running = std::make_unique<Emulator>();
    if (Error E = Running->start())
      return E;
    Hello = Running->run(GuestHello, {}, BootSeconds);
    if (Hello.Stopped.empty())
      break;
    if (interrupted())
      return makeError("interrupted");
    if (Attempt == BootAttempts || !Running->hasExited())
      BootFailure = Hello.LastWords;
  }
  if (!BootFailure.empty())
    return makeError("--kernel: '" + Selected.Image +
                     "' did not boot: " + BootFailure);
  for (StringRef Line : Hello.Lines)
    if (Line.consume_front("kernel "))
      Release = oneLine(Line);
    else if (Line.consume_front("cpu "))
      Line.getAsInteger(10, NewestCpu);
  return Error::success();
}

Expected<GuestAnswer> Guest::run(GuestJobKind Kind, ArrayRef<StringRef> Parts,
                                 double CpuSeconds) {
  if (Error E = Running && Running->isRunning() ? Error::success() : boot())
    return E;
  GuestAnswer Answer = Running->run(Kind, Parts, CpuSeconds);
  if (interrupted())
    return makeError("interrupted");
  return Answer;
}

} // namespace bpfhunt
