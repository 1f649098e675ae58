#include "harness/toolchain/preload/Stacks.h"

#include "harness/toolchain/preload/Coverage.h"
#include "harness/toolchain/preload/Protocol.h"
#include "harness/toolchain/preload/Snapshot.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>
#include <unwind.h>

enum {
  CrashFrames = 64,
  PaddingBytes = 16,
  ScannedWords = 128,
  GuessedFrames = 3,
  Samples = 32,
  SampleMicroseconds = 1000,
  SignalStackBytes = 256 * 1024,
  /// A fault this close to the stack pointer is an overflow.
  OverflowReach = 256 * 1024,
};

static const int FatalSignals[] = {SIGSEGV, SIGBUS,  SIGILL,
                                   SIGFPE,  SIGABRT, SIGTRAP};
enum { FatalSignalCount = sizeof FatalSignals / sizeof *FatalSignals };

static const char *RecordPath;
static char ProgramPath[4096];
static volatile int HasRecord;
/// While a signal is held, the program's handler for it waits uninstalled.
static char Held[NSIG];
static struct sigaction Waiting[NSIG];

static int realSigaction(int Signal, const struct sigaction *New,
                         struct sigaction *Old) {
  static __typeof__(sigaction) *Real;
  if (!Real)
    Real = (__typeof__(Real))dlsym(RTLD_NEXT, "sigaction");
  return Real(Signal, New, Old);
}

__attribute__((visibility("default"))) int
sigaction(int Signal, const struct sigaction *New, struct sigaction *Old) {
  if (Signal < 0 || Signal >= NSIG || !Held[Signal])
    return realSigaction(Signal, New, Old);
  struct sigaction Previous = Waiting[Signal];
  if (New)
    Waiting[Signal] = *New;
  if (Old)
    *Old = Previous;
  return 0;
}

void keepDefaultSignals(void) { memset(Held, 1, sizeof Held); }

static void releaseSignals(void) {
  removeBreakpoints();
  endCoverage();
  for (int I = 0; I < FatalSignalCount; ++I) {
    Held[FatalSignals[I]] = 0;
    realSigaction(FatalSignals[I], &Waiting[FatalSignals[I]], NULL);
  }
}

struct Walk {
  int Fd;
  int Frames;
  int MaxFrames;
  uintptr_t Fault;
  uintptr_t Function;
};

static int writeIfInModule(struct dl_phdr_info *Module, size_t Size,
                           void *Data) {
  const struct Walk *State = Data;
  uintptr_t Offset = State->Function - Module->dlpi_addr;
  for (int I = 0; I < Module->dlpi_phnum; ++I) {
    const ElfW(Phdr) *Segment = &Module->dlpi_phdr[I];
    if (Segment->p_type != PT_LOAD ||
        Offset - Segment->p_vaddr >= Segment->p_memsz)
      continue;
    // dprintf would allocate, and the heap may be what broke.
    char Line[sizeof ProgramPath + 32];
    int Length = snprintf(Line, sizeof Line, "%lx %.4096s\n", Offset,
                          *Module->dlpi_name ? Module->dlpi_name : ProgramPath);
    return write(State->Fd, Line, Length) != 0;
  }
  return 0;
}

/// Writes the function that holds the byte before \p Address, if there is one.
static int writeFunctionBefore(struct Walk *State, uintptr_t Address) {
  State->Function = (uintptr_t)_Unwind_FindEnclosingFunction((void *)Address);
  return State->Function && dl_iterate_phdr(writeIfInModule, State);
}

/// A release build that reaches llvm_unreachable runs off the end of a function
/// or jumps anywhere, and cannot be unwound from there. The function just
/// before and the return addresses on the stack still tell one such defect from
/// another.
static void guessFrames(struct Walk *State, uintptr_t Pc,
                        const uintptr_t *Top) {
  for (int Back = 0; Back < PaddingBytes; ++Back)
    if (writeFunctionBefore(State, Pc - Back))
      return;
  for (int I = 0, Found = 0; I < ScannedWords && Found < GuessedFrames; ++I)
    Found += writeFunctionBefore(State, Top[I]);
}

static _Unwind_Reason_Code writeFrame(struct _Unwind_Context *Frame,
                                      void *Data) {
  struct Walk *State = Data;
  if (!State->Frames) {
    // Skip our own frames, up to the one that the signal interrupted.
    int Interrupted = 0;
    uintptr_t Pc = _Unwind_GetIPInfo(Frame, &Interrupted);
    if (!Interrupted)
      return _URC_NO_REASON;
    if (!_Unwind_FindEnclosingFunction((void *)(Pc + 1))) {
      guessFrames(State, Pc, (const uintptr_t *)_Unwind_GetCFA(Frame));
      return _URC_END_OF_STACK;
    }
    if (labs((long)(_Unwind_GetCFA(Frame) - State->Fault)) < OverflowReach)
      State->MaxFrames = DeepStackFrames;
  }
  State->Function = _Unwind_GetRegionStart(Frame);
  dl_iterate_phdr(writeIfInModule, State);
  return ++State->Frames < State->MaxFrames ? _URC_NO_REASON
                                            : _URC_END_OF_STACK;
}

/// \p Top is the stack pointer if the fault was in fetching an instruction. The
/// unwinder would read there too.
static void recordStack(int MaxFrames, void *Fault, const uintptr_t *Top) {
  HasRecord = 1;
  struct Walk State = {open(RecordPath, O_WRONLY | O_APPEND | O_CREAT, 0600), 0,
                       MaxFrames, (uintptr_t)Fault, 0};
  int Begun = write(State.Fd, "\n", 1) == 1;
  if (Begun && Top)
    guessFrames(&State, State.Fault, Top);
  else if (Begun)
    _Unwind_Backtrace(writeFrame, &State);
  close(State.Fd);
}

static void onFatalSignal(int Signal, siginfo_t *Info, void *Context) {
  if (Signal == SIGTRAP && takeBreakpoint(Context))
    return;
  releaseSignals();
  discardSnapshot();
  int Faulted = Info->si_code > 0 && Signal != SIGTRAP;
  const uintptr_t *Top = NULL;
#ifdef __x86_64__
  const greg_t *Registers = ((ucontext_t *)Context)->uc_mcontext.gregs;
  if (Signal == SIGSEGV && Registers[REG_RIP] == (greg_t)Info->si_addr)
    Top = (const uintptr_t *)Registers[REG_RSP];
#endif
  recordStack(CrashFrames, Faulted ? Info->si_addr : NULL, Top);
  // A fault happens again on return, now into the program's handler.
  if (!Faulted)
    raise(Signal);
}

static void onSampleSignal(int Signal) {
  static int Taken;
  discardSnapshot();
  recordStack(DeepStackFrames, NULL, NULL);
  if (++Taken < Samples) {
    setitimer(ITIMER_PROF, &(struct itimerval){{0, 0}, {0, SampleMicroseconds}},
              NULL);
    return;
  }
  // LLVM's handler prints the running pass, and in some releases returns.
  releaseSignals();
  raise(SIGABRT);
  _exit(1);
}

/// A handler for a stack overflow needs another stack to run on.
static void useSignalStack(void *Memory) {
  sigaltstack(&(stack_t){Memory, Memory ? 0 : SS_DISABLE, SignalStackBytes},
              NULL);
}

struct Thread {
  void *(*Run)(void *);
  void *Argument;
  char SignalStack[SignalStackBytes];
};

static void *runThread(void *Data) {
  struct Thread *Self = Data;
  useSignalStack(Self->SignalStack);
  void *Result = Self->Run(Self->Argument);
  useSignalStack(NULL);
  free(Self);
  return Result;
}

/// clang moves deep recursion to a new thread, which may overflow in turn.
__attribute__((visibility("default"))) int
pthread_create(pthread_t *Id, const pthread_attr_t *Attributes,
               void *(*Run)(void *), void *Argument) {
  __typeof__(pthread_create) *Real =
      (__typeof__(Real))dlsym(RTLD_NEXT, "pthread_create");
  discardSnapshot();
  struct Thread *Self = malloc(sizeof *Self);
  if (!Self)
    return Real(Id, Attributes, Run, Argument);
  Self->Run = Run;
  Self->Argument = Argument;
  return Real(Id, Attributes, runThread, Self);
}

/// LLVM's handler prints a backtrace too, and searches all symbols twice for
/// each frame. That takes longer than the compile, and ours is recorded by
/// then.
__attribute__((visibility("default"))) int dladdr(const void *Address,
                                                  Dl_info *Info) {
  if (!HasRecord)
    return ((__typeof__(dladdr) *)dlsym(RTLD_NEXT, "dladdr"))(Address, Info);
  *Info = (Dl_info){.dli_fname = "?"};
  return 1;
}

void watchStacks(void) {
  RecordPath = getenv(BPFHUNT_STACKS_VARIABLE);
  if (!RecordPath ||
      readlink("/proc/self/exe", ProgramPath, sizeof ProgramPath - 1) < 0)
    return;
  useSignalStack(mmap(NULL, SignalStackBytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));

  struct sigaction Fatal = {.sa_sigaction = onFatalSignal,
                            .sa_flags = SA_SIGINFO | SA_ONSTACK};
  for (int I = 0; I < FatalSignalCount; ++I) {
    realSigaction(FatalSignals[I], &Fatal, &Waiting[FatalSignals[I]]);
    Held[FatalSignals[I]] = 1;
  }
  struct sigaction Sample = {.sa_handler = onSampleSignal,
                             .sa_flags = SA_RESTART | SA_ONSTACK};
  realSigaction(SampleSignal, &Sample, NULL);
}
