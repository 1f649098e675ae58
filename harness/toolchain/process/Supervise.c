// supervise PROGRAM ARGUMENT...: runs a program, and kills all that descends
// from it once it ends or this process does, even by SIGKILL. Nothing can act
// on its own SIGKILL, so a second process does the work, and hears of the
// first's death.

#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CannotRun = 127, SignalBase = 128 };

static int codeOf(int Status) {
  return WIFEXITED(Status) ? WEXITSTATUS(Status)
                           : SignalBase + WTERMSIG(Status);
}

/// The children of those that it kills become its own.
static void killDescendants(void) {
  char Path[64];
  snprintf(Path, sizeof Path, "/proc/self/task/%d/children", getpid());
  do {
    FILE *List = fopen(Path, "r");
    if (!List)
      return;
    for (int Child; fscanf(List, "%d", &Child) == 1;)
      kill(Child, SIGKILL);
    fclose(List);
  } while (wait(NULL) > 0);
}

static int supervise(char **Words, pid_t Parent) {
  sigset_t Events, Usual;
  sigemptyset(&Events);
  sigaddset(&Events, SIGCHLD);
  sigaddset(&Events, SIGTERM);
  sigprocmask(SIG_BLOCK, &Events, &Usual);
  setpgid(0, 0);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  pid_t Program = getppid() == Parent ? fork() : -1;
  if (!Program) {
    // A script may signal its whole group.
    setpgid(0, 0);
    sigprocmask(SIG_SETMASK, &Usual, NULL);
    execv(Words[0], Words);
    perror(Words[0]);
    _exit(CannotRun);
  }
  int Code = CannotRun;
  for (int Status; Program > 0 && sigwaitinfo(&Events, NULL) != SIGTERM;)
    for (pid_t Ended; (Ended = waitpid(-1, &Status, WNOHANG)) > 0;)
      if (Ended == Program) {
        Code = codeOf(Status);
        Program = 0;
      }
  killDescendants();
  return Code;
}

int main(int Count, char **Words) {
  pid_t Parent = getpid(), Second = Count > 1 ? fork() : -1;
  if (!Second)
    return supervise(Words + 1, Parent);
  int Status;
  return Second > 0 && waitpid(Second, &Status, 0) > 0 ? codeOf(Status)
                                                       : CannotRun;
}
