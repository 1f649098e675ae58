// What bpfhunt and the library that it preloads into compilers agree on. This
// header is both C and C++.

#ifndef BPFHUNT_HARNESS_TOOLCHAIN_PRELOAD_PROTOCOL_H
#define BPFHUNT_HARNESS_TOOLCHAIN_PRELOAD_PROTOCOL_H

#include <signal.h>
#include <stdint.h>
#include <sys/resource.h>

/// Names the program that is to become a fork server.
#define BPFHUNT_SERVE_VARIABLE "BPFHUNT_SERVE"

/// Names the file that stacks are appended to. Each stack is an empty line,
/// then a line for each frame: the function's offset in hexadecimal, and the
/// module.
#define BPFHUNT_STACKS_VARIABLE "BPFHUNT_STACKS"

enum {
  /// The server's end of a SOCK_SEQPACKET pair. It sends one byte when it is
  /// ready. For each Request it then sends Started, and later a Reply.
  ServerSocket = 3,
  MaxRequestBytes = 128 * 1024,
  /// Asks a compiler for samples of its stack, the name of its pass, and its
  /// end.
  SampleSignal = SIGPROF,
  /// Only the stack of an overflow, or a sample, is cut off at this many
  /// frames.
  DeepStackFrames = 256,
};

/// NUL-terminated arguments follow it in the same message.
struct Request {
  uint64_t CpuSeconds;
  uint64_t StackBytes;
  uint64_t OutputBytes;
};

struct Started {
  pid_t Child;
  /// What the child has used on earlier requests.
  double CpuSeconds;
};

struct Reply {
  int Signaled;
  int Code;
  double CpuSeconds;
  /// Whether the child will take the next request too.
  int Survives;
};

static inline void lowerLimit(int Resource, uint64_t Value, int Final) {
  struct rlimit Limit;
  getrlimit(Resource, &Limit);
  Limit.rlim_cur = Value < Limit.rlim_max ? Value : Limit.rlim_max;
  if (Final)
    Limit.rlim_max = Limit.rlim_cur;
  setrlimit(Resource, &Limit);
}

/// Puts the calling process under the limits of a request. Its CPU time is also
/// watched from outside: this limit ends it when nobody is watching any more.
/// SIGXCPU can be caught, so the limit is \p Final unless it must rise again.
static inline void applyLimits(const struct Request *Wanted, int Final) {
  lowerLimit(RLIMIT_CORE, 0, 0);
  lowerLimit(RLIMIT_STACK, Wanted->StackBytes, 0);
  lowerLimit(RLIMIT_FSIZE, Wanted->OutputBytes, 0);
  if (Wanted->CpuSeconds)
    lowerLimit(RLIMIT_CPU, Wanted->CpuSeconds, Final);
}

static inline double cpuSecondsOf(const struct rusage *Usage) {
  return (double)(Usage->ru_utime.tv_sec + Usage->ru_stime.tv_sec) +
         (double)(Usage->ru_utime.tv_usec + Usage->ru_stime.tv_usec) / 1e6;
}

#endif
