// The only program of the guest. It gives each job's BTF and programs to the
// kernel, says what came of them, and ends the machine.

#include "harness/machines/kernel/init/Protocol.h"
#include "harness/machines/kernel/init/Repair.h"

#include <bpf/bpf.h>
#include <bpf/libbpf.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/reboot.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

enum {
  /// CPU time for one job. An emulated verifier can take long to give up.
  JobSeconds = 30,
  /// The verifier's log level that gives its complaint without a trace.
  LogStatistics = 4,
};

static char Log[8 << 20];

struct File {
  char *Bytes;
  size_t Size;
};

/// Bytes is null if there is no such file.
static struct File mapFile(const char *Pattern, int Job, int Program) {
  char Path[64];
  snprintf(Path, sizeof Path, Pattern, Job, Program);
  int Fd = open(Path, O_RDONLY);
  if (Fd < 0)
    return (struct File){0};
  size_t Size = lseek(Fd, 0, SEEK_END);
  char *Bytes = mmap(NULL, Size, PROT_READ | PROT_WRITE, MAP_PRIVATE, Fd, 0);
  close(Fd);
  return (struct File){Bytes == MAP_FAILED ? NULL : Bytes, Size};
}

/// Ends the answer with the log's last line, the verifier's statistics aside.
static void printComplaint(int Code) {
  const char *Last = "";
  for (char *Line = strtok(Log, "\n"); Line; Line = strtok(NULL, "\n"))
    if (strstr(Line, "verification time") != Line &&
        strstr(Line, "stack depth") != Line &&
        strstr(Line, "processed ") != Line)
      Last = Line;
  printf("%.600s%s(%s)\n", Last, *Last ? " " : "", strerrorname_np(-Code));
}

static void loadBtf(struct File Object) {
  struct Repaired Btf = repairBtf(Object.Bytes, Object.Size);
  if (!Btf.Bytes)
    return;
  printf("loader %s\n", Btf.ByLibbpf ? "libbpf" : "stand-in");
  // With no log level, a log is taken only of a second try after a failure.
  LIBBPF_OPTS(bpf_btf_load_opts, Options, .log_buf = Log,
              .log_size = sizeof Log);
  int Fd = bpf_btf_load(Btf.Bytes, Btf.Size, &Options);
  printf("btf %s", Fd >= 0 ? "accepted\n" : "rejected ");
  if (Fd < 0)
    printComplaint(Fd);
}

/// Returns a negative error code unless it ran. \p Data becomes its result.
static int runProgram(struct File Code, struct File Data) {
  Log[0] = '\0';
  const uint32_t Key = 0;
  int Failure =
      bpf_map_update_elem(GuestMapDescriptor, &Key, Data.Bytes, BPF_ANY);
  if (Failure)
    return Failure;
  LIBBPF_OPTS(bpf_prog_load_opts, Load, .log_buf = Log, .log_size = sizeof Log,
              .log_level = LogStatistics, .attempts = 1);
  int Fd = bpf_prog_load(BPF_PROG_TYPE_SOCKET_FILTER, NULL, "GPL",
                         (const struct bpf_insn *)Code.Bytes,
                         Code.Size / sizeof(struct bpf_insn), &Load);
  if (Fd < 0)
    return Fd;
  char Packet[64] = {0};
  LIBBPF_OPTS(bpf_test_run_opts, Run, .data_in = Packet,
              .data_size_in = sizeof Packet);
  Failure = bpf_prog_test_run_opts(Fd, &Run);
  return Failure ?: bpf_map_lookup_elem(GuestMapDescriptor, &Key, Data.Bytes);
}

static void runJob(int Job) {
  loadBtf(mapFile("/%d.o", Job, 0));
  struct File Code;
  for (int I = 0; (Code = mapFile("/%d.%d.code", Job, I)).Bytes; ++I) {
    struct File Data = mapFile("/%d.data", Job, 0);
    if (I == 0)
      dup2(bpf_map_create(BPF_MAP_TYPE_ARRAY, NULL, sizeof(uint32_t), Data.Size,
                          1, NULL),
           GuestMapDescriptor);
    int Failure = runProgram(Code, Data);
    if (Failure) {
      printf("call declined ");
      printComplaint(Failure);
    } else {
      printf("call returned %lx\n", *(uint64_t *)Data.Bytes);
    }
    munmap(Data.Bytes, Data.Size);
  }
}

/// A process for each job frees what it took, and contains a crash of libbpf.
static void runApart(int Job) {
  printf("job %d\n", Job);
  // If the job stops the kernel, bpfhunt must know which one did.
  tcdrain(STDOUT_FILENO);
  if (fork() == 0) {
    setrlimit(RLIMIT_CPU, &(struct rlimit){JobSeconds, JobSeconds});
    runJob(Job);
    _exit(0);
  }
  int Status = 0;
  wait(&Status);
  printf("end %s\n", !WIFSIGNALED(Status)          ? ""
                     : WTERMSIG(Status) == SIGKILL ? "out of time or memory"
                                                   : "the loader crashed");
}

int main(int Count, char **Words) {
  if (getpid() != 1 || strcmp(Words[Count - 1], GUEST_MARK) ||
      !freopen("/" GUEST_ANSWER_PORT, "w", stdout)) {
    fputs("This program runs only as init of bpfhunt's QEMU guest.\n", stderr);
    return 2;
  }
  setlinebuf(stdout);
  libbpf_set_print(NULL);
  struct utsname System;
  uname(&System);
  // Without this, a kernel built with no BPF would seem to reject everything.
  int Probe = bpf_map_create(BPF_MAP_TYPE_ARRAY, NULL, 4, 4, 1, NULL);
  if (Probe < 0)
    fprintf(stderr, "the bpf system call fails: %s\n", strerror(errno));
  else
    printf("kernel %s\n", System.release);
  for (int Job = 0; Probe >= 0 && mapFile("/%d.o", Job, 0).Bytes; ++Job)
    runApart(Job);
  tcdrain(STDOUT_FILENO);
  tcdrain(STDERR_FILENO);
  return reboot(RB_AUTOBOOT);
}
