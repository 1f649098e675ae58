// The only program of the guest. It keeps a worker alive, which does one job
// after the other until bpfhunt ends the machine.

#include "harness/machines/kernel/init/Jobs.h"
#include "harness/machines/kernel/init/Protocol.h"

#include <bpf/bpf.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/reboot.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

static struct Mailbox *Box;
static int Bell;

void say(const char *Format, ...) {
  va_list Arguments;
  va_start(Arguments, Format);
  size_t Room = GuestAnswerBytes - Box->AnswerSize;
  size_t Size =
      vsnprintf(Box->Answer + Box->AnswerSize, Room, Format, Arguments);
  va_end(Arguments);
  Box->AnswerSize += Size < Room ? Size : 0;
}

static bool startsWith(const char *Text, const char *Start) {
  return !strncmp(Text, Start, strlen(Start));
}

const char *lastComplaint(const char *Log) {
  const char *Last = "";
  for (const char *Line = Log; *Line; Line += strspn(Line, "\n")) {
    if (!startsWith(Line, "verification time") &&
        !startsWith(Line, "stack depth") && !startsWith(Line, "processed "))
      Last = Line;
    Line += strcspn(Line, "\n");
  }
  return Last;
}

/// Ends the machine, with a word on the console.
static void require(bool Holds, const char *What) {
  if (Holds)
    return;
  fprintf(stderr, "init cannot %s: %s\n", What, strerror(errno));
  tcdrain(STDERR_FILENO);
  reboot(RB_AUTOBOOT);
  _exit(1);
}

static void introduce(void) {
  struct utsname System;
  uname(&System);
  // r0 = 0; r0 = (s8)r0, which came with the rest of v4; exit.
  const struct bpf_insn Probe[] = {
      {.code = BPF_ALU64 | BPF_MOV | BPF_K},
      {.code = BPF_ALU64 | BPF_MOV | BPF_X, .off = 8},
      {.code = BPF_JMP | BPF_EXIT}};
  int Fd = bpf_prog_load(BPF_PROG_TYPE_SOCKET_FILTER, NULL, "GPL", Probe,
                         sizeof Probe / sizeof *Probe, NULL);
  say("kernel %s\ncpu %d\n", System.release, Fd < 0 ? 3 : 4);
  close(Fd);
}

static void finishJob(void) {
  __sync_synchronize();
  Box->Over = Box->Begun;
  require(write(Bell, "!", 1) == 1, "write to its serial port");
}

/// Runs \p Job in a process of its own. Returns whether it got to its end.
static bool runApart(void (*Job)(void)) {
  if (fork() == 0) {
    Job();
    _exit(0);
  }
  int Status = 0;
  wait(&Status);
  if (WIFSIGNALED(Status) && Box->Begun != Box->Over)
    say("\nend %s\n", WTERMSIG(Status) == SIGINT ? "it ran out of time"
                      : WTERMSIG(Status) == SIGKILL
                          ? "the guest is out of memory"
                          : "the loader crashed");
  return !WIFSIGNALED(Status);
}

static struct Part Parts[GuestMaxParts];

static void runPostedCalls(void) { runCalls(Parts, Box->PartCount); }

/// What libbpf learns of the kernel lasts as long as this process.
static void work(void) {
  for (;; finishJob()) {
    for (char Wake; Box->Posted == Box->Begun;)
      require(read(Bell, &Wake, 1) == 1, "read its serial port");
    Box->Begun = Box->Posted;
    const char *Next = (const char *)(Box + 1);
    for (uint32_t I = 0; I < Box->PartCount; Next += Parts[I++].Size) {
      size_t Size = Box->PartSizes[I];
      free(Parts[I].Bytes);
      Parts[I] = (struct Part){memcpy(malloc(Size + 1), Next, Size), Size};
    }
    if (Box->Kind == GuestHello)
      introduce();
    else if (Box->Kind == GuestLoad)
      loadPrograms(Parts[0]);
    else if (Box->Kind == GuestRun)
      runOnPacket(Parts);
    else if (!runApart(runPostedCalls))
      continue;
    say("end\n");
  }
}

static void setUp(void) {
  // libbpf reads the kernel's types, symbols and number of processors there.
  mkdir("/proc", 0);
  mkdir("/sys", 0);
  mount("proc", "/proc", "proc", 0, NULL);
  require(!mount("sysfs", "/sys", "sysfs", 0, NULL), "mount /sys");
  // Without this, a kernel built with no BPF would seem to reject everything.
  require(bpf_map_create(BPF_MAP_TYPE_ARRAY, NULL, 4, 4, 1, NULL) >= 0,
          "use the bpf system call");
  int Device =
      open("/sys/bus/pci/devices/0000:00:" GUEST_MAILBOX_SLOT ".0/resource2",
           O_RDWR);
  Box = mmap(NULL, GuestMailboxBytes, PROT_READ | PROT_WRITE, MAP_SHARED,
             Device, 0);
  require(Box != MAP_FAILED, "map the memory of a PCI device");
  Bell = open("/" GUEST_BELL_PORT, O_RDWR | O_NOCTTY);
  struct termios Mode;
  require(!tcgetattr(Bell, &Mode), "open the second serial port");
  cfmakeraw(&Mode);
  Mode.c_lflag |= ISIG | NOFLSH;
  tcsetattr(Bell, TCSANOW, &Mode);
  // Ctrl-C on the port now stops the verifier, and ends every process but init.
  setsid();
  require(!ioctl(Bell, TIOCSCTTY, 1), "take the second serial port");
}

int main(int Count, char **Words) {
  if (getpid() != 1 || strcmp(Words[Count - 1], GUEST_MARK)) {
    fputs("This program runs only as init of bpfhunt's QEMU guest.\n", stderr);
    return 2;
  }
  setUp();
  // A worker contains a crash of libbpf, and frees what it took when it ends.
  for (;; finishJob()) {
    runApart(work);
    while (wait(NULL) > 0)
      continue;
  }
}
