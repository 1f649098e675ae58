// The fork server. It wraps main, so the dynamic linker and LLVM's static
// constructors have run once for all the compiles that it forks.

#include "harness/preload/Protocol.h"
#include "harness/preload/Stacks.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

typedef int Main(int, char **, char **);
typedef int StartMain(Main *, int, char **, void *, void *, void *, void *);

static Main *RealMain;

static struct {
  struct Request Limits;
  char Words[MaxRequestBytes];
} Message;
static char *Arguments[MaxRequestBytes + 1];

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

/// The child stays a zombie until the next request, so that its id cannot pass
/// to another process while bpfhunt may still signal it.
static struct Reply awaitChild(pid_t Child) {
  static double Reported;
  siginfo_t Info;
  struct rusage Usage, Own;
  while (syscall(SYS_waitid, P_PID, Child, &Info, WEXITED | WNOWAIT, &Usage))
    if (errno != EINTR)
      _exit(1);
  kill(-Child, SIGKILL);
  getrusage(RUSAGE_SELF, &Own);
  double Forking = cpuSecondsOf(&Own) - Reported;
  Reported += Forking;
  return (struct Reply){Info.si_code != CLD_EXITED, Info.si_status,
                        cpuSecondsOf(&Usage) + Forking};
}

/// Returns only in a child, with the number of its Arguments.
static int serve(void) {
  unsetenv(BPFHUNT_SERVE_VARIABLE);
  pid_t Server = getpid(), Child = 0;
  sendOrExit("", 1);
  for (;;) {
    ssize_t Size = recv(ServerSocket, &Message, sizeof Message, 0);
    if (Child)
      waitpid(Child, NULL, 0);
    if (Size <= 0 || (Child = fork()) < 0)
      _exit(0);
    setpgid(Child, Child);
    if (Child) {
      sendOrExit(&Child, sizeof Child);
      struct Reply Result = awaitChild(Child);
      sendOrExit(&Result, sizeof Result);
      continue;
    }

    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != Server)
      _exit(1);
    close(ServerSocket);
    applyLimits(&Message.Limits);
    int Count = 0;
    for (char *Word = Message.Words; Word < (char *)&Message + Size;
         Word += strlen(Word) + 1)
      Arguments[Count++] = Word;
    return Count;
  }
}

static int wrappedMain(int Count, char **Words, char **Environment) {
  watchStacks();
  if (!isChosenProgram())
    return RealMain(Count, Words, Environment);
  Count = serve();
  return RealMain(Count, Arguments, environ);
}

__attribute__((visibility("default"))) int
__libc_start_main(Main *Program, int Count, char **Words, void *Init,
                  void *Fini, void *LinkerFini, void *StackEnd) {
  StartMain *Start = (StartMain *)dlsym(RTLD_NEXT, "__libc_start_main");
  RealMain = Program;
  return Start(wrappedMain, Count, Words, Init, Fini, LinkerFini, StackEnd);
}
