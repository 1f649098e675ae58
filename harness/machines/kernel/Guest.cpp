#include "harness/machines/kernel/Guest.h"

#include "harness/machines/kernel/init/Protocol.h"
#include "harness/support/Files.h"
#include "harness/support/Text.h"
#include "harness/toolchain/process/Process.h"

#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

#include <sys/stat.h>

namespace bpfhunt {

static constexpr size_t MaxDiskBytes = 128 << 20;
/// CPU time for QEMU. It is only a backstop: init limits each job itself.
static constexpr double BootSeconds = 90, SecondsPerJob = 2;

Expected<Guest> Guest::create(StringRef Image) {
  constexpr size_t BootMagicOffset = 0x202;
  auto File = llvm::MemoryBuffer::getFile(Image, /*IsText=*/false,
                                          /*RequiresNullTerminator=*/false);
  if (!File)
    return makeError("--kernel: cannot read '" + Image +
                     "': " + File.getError().message());
  StringRef Bytes = (*File)->getBuffer();
  if (!Bytes.substr(BootMagicOffset).starts_with("HdrS"))
    return makeError("--kernel: '" + Image +
                     "' is not an x86 bzImage; fetch-kernel gets Debian's");
  Guest G;
  G.Image = absolutePath(Image);
  auto Qemu = llvm::sys::findProgramByName("qemu-system-x86_64");
  if (!Qemu)
    return makeError("--kernel needs qemu-system-x86_64 on PATH; Debian's "
                     "package is qemu-system-x86");
  G.Qemu = absolutePath(*Qemu);
  if (Error E = readFile(resourcePath("guest-init")).moveInto(G.Init))
    return makeError("this bpfhunt was built without --kernel: " +
                     toString(std::move(E)));
  return G;
}

namespace {
/// A cpio archive in the "newc" format.
class RamDisk {
public:
  void add(const Twine &Path, unsigned Mode, StringRef Content,
           unsigned Major = 0, unsigned Minor = 0) {
    std::string Name = Path.str() + '\0';
    Bytes += "070701";
    for (size_t Field : std::initializer_list<size_t>{
             ++Inodes, Mode, /*uid*/ 0, /*gid*/ 0, /*links*/ 1, /*time*/ 0,
             Content.size(), /*device*/ 0, 0, Major, Minor, Name.size(),
             /*checksum*/ 0})
      Bytes += formatv("{0:x-8}", Field);
    for (StringRef Part : {StringRef(Name), Content})
      Bytes.append(Part).resize(llvm::alignTo(Bytes.size(), 4));
  }

  std::string Bytes;

private:
  size_t Inodes = 0;
};
} // namespace

/// Drops from \p Jobs those that do not fit.
static std::string makeRamDisk(StringRef Init, ArrayRef<GuestJob> &Jobs) {
  constexpr unsigned File = S_IFREG | 0755, SerialMajor = 4, SecondPort = 65;
  RamDisk Disk;
  Disk.add("init", File, Init);
  Disk.add(GUEST_ANSWER_PORT, S_IFCHR | 0600, "", SerialMajor, SecondPort);
  size_t Number = 0;
  for (; Number < Jobs.size() && Disk.Bytes.size() < MaxDiskBytes; ++Number) {
    const GuestJob &Job = Jobs[Number];
    Disk.add(Twine(Number) + ".o", File, Job.Object);
    Disk.add(Twine(Number) + ".data", File, Job.Data);
    for (auto [Index, Code] : llvm::enumerate(Job.Programs))
      Disk.add(Twine(Number) + "." + Twine(Index) + ".code", File, Code);
  }
  Jobs = Jobs.take_front(Number);
  Disk.add("TRAILER!!!", 0, "");
  return std::move(Disk.Bytes);
}

std::vector<GuestAnswer> readGuestAnswers(StringRef Text, StringRef Death) {
  std::vector<GuestAnswer> Answers;
  StringRef Release;
  // A line without its end was cut short.
  for (StringRef Line : splitLines(Text.take_front(Text.rfind('\n') + 1))) {
    Line = Line.trim();
    if (Line.consume_front("kernel "))
      Release = Line;
    else if (Line.starts_with("job "))
      Answers.push_back({.Release = oneLine(Release), .Stopped = Death.str()});
    if (Answers.empty())
      continue;
    GuestAnswer &A = Answers.back();
    if (Line.consume_front("loader ")) {
      A.Loader = Line;
    } else if (Line.consume_front("btf ")) {
      A.AcceptsBtf = Line.consume_front("accepted");
      A.BtfComplaint = oneLine(Line.split(' ').second);
    } else if (Line.consume_front("call returned ")) {
      Line.getAsInteger(16, A.Runs.emplace_back().Result.emplace());
    } else if (Line.consume_front("call declined ")) {
      A.Runs.push_back({std::nullopt, oneLine(Line)});
    } else if (Line.consume_front("end")) {
      A.Stopped = Line.trim();
    }
  }
  return Answers;
}

/// The line of the console, or of QEMU itself, that best says what went wrong.
static std::string lastWords(const ProcessResult &Qemu) {
  if (Qemu.End != Ending::Exited)
    return "it hung, or QEMU was killed";
  for (StringRef Line : splitLines(Qemu.Stdout))
    if (containsAny(Line, {"BUG", "Oops", "panic", "bpf system call"}))
      return oneLine(Line.trim());
  return Qemu.Stderr.empty() ? "it restarted without a word"
                             : oneLine(StringRef(Qemu.Stderr).trim());
}

Error Guest::boot(ArrayRef<GuestJob> Jobs,
                  std::vector<GuestAnswer> &Answers) const {
  Expected<std::unique_ptr<ScratchFolder>> Scratch = ScratchFolder::create();
  if (!Scratch)
    return Scratch.takeError();
  if (Error E = writeFile((*Scratch)->file("disk"), makeRamDisk(Init, Jobs)))
    return E;
  // Self-tests and mitigations only slow a guest that has one program.
  std::string CommandLine =
      "console=ttyS0 quiet panic=-1 oops=panic mitigations=off nokaslr "
      "cryptomgr.notests nowatchdog no_timer_check -- " GUEST_MARK;
  // clang-format off
  Expected<ProcessResult> Result = runProcess(
      {{Qemu, "-nodefaults", "-no-user-config", "-no-reboot",
        "-accel", "tcg,tb-size=256", "-m", "1024",
        "-nic", "none", "-display", "none",
        "-serial", "stdio", "-serial", "file:answers",
        "-kernel", Image, "-initrd", "disk", "-append", CommandLine},
       (*Scratch)->path(), {},
       {.CpuSeconds = BootSeconds + SecondsPerJob * double(Jobs.size())}});
  // clang-format on
  if (!Result)
    return Result.takeError();

  std::vector<GuestAnswer> Given = readGuestAnswers(
      llvm::expectedToOptional(readFile((*Scratch)->file("answers")))
          .value_or(""),
      "the kernel stopped: " + lastWords(*Result));
  if (Given.empty() || Given.size() > Jobs.size())
    return makeError("--kernel: '" + Image +
                     "' did not boot: " + lastWords(*Result));
  llvm::append_range(Answers, Given);
  return Error::success();
}

Expected<std::vector<GuestAnswer>> Guest::run(ArrayRef<GuestJob> Jobs) const {
  std::vector<GuestAnswer> Answers;
  while (Answers.size() < Jobs.size())
    if (Error E = boot(Jobs.drop_front(Answers.size()), Answers))
      return E;
  return Answers;
}

} // namespace bpfhunt
