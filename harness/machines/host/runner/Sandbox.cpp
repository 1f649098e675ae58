#include "harness/machines/host/runner/Runner.h"

#include <csignal>
#include <cstddef>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace bpfhunt::runner {

static constexpr uint64_t SignalStackBytes = 256 << 10;

static void onFault(int Signal, siginfo_t *, void *Context) {
  // A call of a helper is a jump to its number.
  greg_t &Next = static_cast<ucontext_t *>(Context)->uc_mcontext.gregs[REG_RIP];
  if (Signal == SIGSEGV && Next != 0 && uint64_t(Next) <= MaxHelperNumber) {
    if (uint64_t Stub = helperStub(Next)) {
      Next = Stub;
      return;
    }
    report(InexpressibleWord, "calls helper %lld, which has no prototype",
           Next);
  } else {
    report(UndefinedWord, "%s",
           Signal == SIGFPE                        ? "division overflow"
           : Signal == SIGILL || Signal == SIGTRAP ? "a trap is reached"
                                                   : "segmentation fault");
  }
  finish();
}

static void catchFaults() {
  stack_t Stack{reserve(SignalStackBytes), 0, SignalStackBytes};
  if (sigaltstack(&Stack, nullptr) != 0)
    failToStart("sigaltstack");
  struct sigaction Action{};
  Action.sa_sigaction = onFault;
  Action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (int Signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP})
    if (sigaction(Signal, &Action, nullptr) != 0)
      failToStart("sigaction");
}

static sock_filter load(size_t Offset) {
  return BPF_STMT(BPF_LD | BPF_W | BPF_ABS, uint32_t(Offset));
}
static sock_filter skipIf(uint32_t Value, uint8_t Equal, uint8_t Unequal) {
  return BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, Value, Equal, Unequal);
}
static sock_filter decide(uint32_t Action) {
  return BPF_STMT(BPF_RET | BPF_K, Action);
}

void enterSandbox() {
  catchFaults();
  // Allows exiting, returning from onFault(), and writing to standard output.
  sock_filter Filter[] = {
      load(offsetof(seccomp_data, arch)), skipIf(AUDIT_ARCH_X86_64, 0, 7),
      load(offsetof(seccomp_data, nr)),   skipIf(SYS_exit_group, 4, 0),
      skipIf(SYS_rt_sigreturn, 3, 0),     skipIf(SYS_write, 0, 3),
      load(offsetof(seccomp_data, args)), skipIf(STDOUT_FILENO, 0, 1),
      decide(SECCOMP_RET_ALLOW),          decide(SECCOMP_RET_KILL_PROCESS),
  };
  sock_fprog Program{std::size(Filter), Filter};
  if (prctl(PR_SET_DUMPABLE, 0) != 0 ||
      prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
      prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &Program) != 0)
    failToStart("seccomp");
}

} // namespace bpfhunt::runner
