// The fork server. It wraps main, so the dynamic linker and LLVM's static
// constructors run once. A child that it forks runs main for one request after
// another, each time from the same snapshot, until it dies or has grown.

#include "harness/toolchain/preload/Coverage.h"
#include "harness/toolchain/preload/Protocol.h"
#include "harness/toolchain/preload/Snapshot.h"
#include "harness/toolchain/preload/Stacks.h"
#include "harness/toolchain/preload/WarmUp.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
  /// Mapped files are not given back between runs, so a child's life is short.
  MaxRuns = 1000,
  MaxResidentKilobytes = 256 * 1024,
};

typedef int Main(int, char **, char **);
typedef int StartMain(Main *, int, char **, void *, void *, void *, void *);

static Main *RealMain;

/// Shared between the server and its child, and no part of the snapshot.
static struct {
  pid_t Child;
  int Runs;
  /// Whether a request awaits its Reply.
  int Busy;
  /// How much of the child's CPU time the replies have told.
  double ReportedSeconds;
  sigjmp_buf AfterRun;
  struct {
    struct Request Limits;
    char Words[MaxRequestBytes];
  } Message;
  char *Arguments[MaxRequestBytes + 1];
} *State;

/// False in the shell of a wrapper script, and in what the script starts.
static int isChosenProgram(void) {
  const char *Path = getenv(BPFHUNT_SERVE_VARIABLE);
  struct stat Chosen, Self;
  return Path && !stat(Path, &Chosen) && !stat("/proc/self/exe", &Self) &&
         Chosen.st_dev == Self.st_dev && Chosen.st_ino == Self.st_ino;
}

static void sendOrExit(const void *Data, size_t Size) {
  if (send(ServerSocket, Data, Size, MSG_NOSIGNAL) < 0)
    _exit(0);
}

/// Runs when the compiler calls exit(), after the handlers that its main has
/// registered. If it returns, the child ends and the server replies.
static void onExit(int Code, void *Unused) {
  if (getpid() != State->Child)
    return;
  endCoverage();
  struct rusage Own, Children;
  getrusage(RUSAGE_SELF, &Own);
  if (++State->Runs == MaxRuns || Own.ru_maxrss > MaxResidentKilobytes ||
      !canRestoreSnapshot() ||
      syscall(SYS_close_range, ServerSocket + 1, ~0, 0))
    return;
  fflush(NULL);
  getrusage(RUSAGE_CHILDREN, &Children);
  double Used = cpuSecondsOf(&Own) + cpuSecondsOf(&Children);
  struct Reply Result = {0, Code & 0xff, Used - State->ReportedSeconds, 1};
  State->ReportedSeconds = Used;
  State->Busy = 0;
  sendOrExit(&Result, sizeof Result);
  siglongjmp(State->AfterRun, 1);
}

static _Noreturn void runRequests(void) {
  if (sigsetjmp(State->AfterRun, 1))
    restoreSnapshot();
  ssize_t Size = recv(ServerSocket, &State->Message, sizeof State->Message, 0);
  if (Size <= 0)
    _exit(0);
  State->Busy = 1;
  sendOrExit(&(struct Started){State->Child, State->ReportedSeconds},
             sizeof(struct Started));

  State->Message.Limits.CpuSeconds += (uint64_t)State->ReportedSeconds;
  applyLimits(&State->Message.Limits, /*Final=*/0);
  int Count = 0;
  for (char *Word = State->Message.Words; Word < (char *)&State->Message + Size;
       Word += strlen(Word) + 1)
    State->Arguments[Count++] = Word;
  State->Arguments[Count] = NULL;
  beginCoverage();
  exit(RealMain(Count, State->Arguments, environ));
}

/// The child stays a zombie until the next request, so that its id cannot pass
/// to another process while bpfhunt may still signal it.
static void awaitChild(pid_t Child) {
  static double ServerSeconds;
  siginfo_t Info;
  struct rusage Usage, Own;
  while (syscall(SYS_waitid, P_PID, Child, &Info, WEXITED | WNOWAIT, &Usage))
    if (errno != EINTR)
      _exit(1);
  kill(-Child, SIGKILL);
  if (!State->Busy)
    return;
  getrusage(RUSAGE_SELF, &Own);
  double Forking = cpuSecondsOf(&Own) - ServerSeconds;
  ServerSeconds += Forking;
  struct Reply Result = {Info.si_code != CLD_EXITED, Info.si_status,
                         cpuSecondsOf(&Usage) - State->ReportedSeconds +
                             Forking};
  sendOrExit(&Result, sizeof Result);
}

static _Noreturn void serve(void) {
  unsetenv(BPFHUNT_SERVE_VARIABLE);
  fcntl(ServerSocket, F_SETFD, FD_CLOEXEC);
  State = mmap(NULL, sizeof *State, PROT_READ | PROT_WRITE,
               MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (State == MAP_FAILED || on_exit(onExit, NULL))
    _exit(1);
  keepDefaultSignals();
  keepHeapTogether();
  warmUp();
  prepareCoverage();
  takeSnapshot();

  pid_t Server = getpid(), Child = 0;
  sendOrExit("", 1);
  for (;;) {
    char First;
    ssize_t Size = recv(ServerSocket, &First, 1, MSG_PEEK);
    if (Child)
      waitpid(Child, NULL, 0);
    State->Runs = State->Busy = 0;
    State->ReportedSeconds = 0;
    beginCoverage();
    if (Size <= 0 || (Child = fork()) < 0)
      _exit(0);
    setpgid(Child, Child);
    if (!Child)
      break;
    awaitChild(Child);
  }

  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != Server)
    _exit(1);
  State->Child = getpid();
  runRequests();
}

static int wrappedMain(int Count, char **Words, char **Environment) {
  watchStacks();
  if (isChosenProgram())
    serve();
  return RealMain(Count, Words, Environment);
}

__attribute__((visibility("default"))) int
__libc_start_main(Main *Program, int Count, char **Words, void *Init,
                  void *Fini, void *LinkerFini, void *StackEnd) {
  StartMain *Start = (StartMain *)dlsym(RTLD_NEXT, "__libc_start_main");
  RealMain = Program;
  return Start(wrappedMain, Count, Words, Init, Fini, LinkerFini, StackEnd);
}
