// What the harness and the runner, bpfhunt-host, say to each other.
//
// A job file is a Job, its Objects, Imports and Entries, and the image. The
// runner prints a line for each entry, and stops after any but a result:
//
//   result VALUE OBSERVED ACCESSES     (in hexadecimal)
//   undefined WHAT
//   inexpressible WHY

#ifndef BPFHUNT_HARNESS_MACHINES_HOST_RUNNER_JOB_H
#define BPFHUNT_HARNESS_MACHINES_HOST_RUNNER_JOB_H

#include "harness/case/Prototype.h"

namespace bpfhunt::runner {

constexpr char ResultWord[] = "result", UndefinedWord[] = "undefined",
               InexpressibleWord[] = "inexpressible";

constexpr uint64_t MaxImageBytes = 32 << 20, StubBytes = 32;

struct Job {
  uint64_t Base;
  uint64_t ImageBytes;
  /// How much further down the stack the calls start.
  uint64_t StackShift;
  uint64_t ObjectCount, ImportCount, EntryCount;
};

/// A variable or an argument: what the program may access.
struct Object {
  uint64_t Address;
  uint64_t Size;
  bool Writable;
};

/// An undefined symbol or a helper. The runner writes a stub at its address.
struct Import {
  uint64_t Address;
  char Name[256];
  bool IsStandIn;
  ValueType Result;
  uint8_t ParameterCount;
  ValueType Parameters[MaxArguments];
};

/// One call, made on a fresh copy of the image.
struct Entry {
  uint64_t Address;
  uint64_t ResultMask;
  uint64_t Arguments[MaxArguments];
};

} // namespace bpfhunt::runner

#endif
