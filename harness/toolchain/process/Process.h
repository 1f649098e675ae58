// Runs a program from an argument list, under limits. The program and all that
// it started are gone when the call returns, and die if this process does.

#ifndef BPFHUNT_HARNESS_TOOLCHAIN_PROCESS_PROCESS_H
#define BPFHUNT_HARNESS_TOOLCHAIN_PROCESS_PROCESS_H

#include "harness/support/LLVM.h"

#include <string>
#include <vector>

namespace bpfhunt {

struct Limits {
  double CpuSeconds = 10;
  /// Resident memory. Address space is not limited: sanitizers reserve it all.
  uint64_t MemoryBytes = uint64_t(2) << 30;
  uint64_t StackBytes = 8 << 20;
  /// For each file written, standard output and error included.
  uint64_t OutputBytes = 256 << 20;
  /// How much of each end of standard error is kept.
  uint64_t KeptErrorBytes = 512 << 10;
};

struct ProcessSpec {
  /// The first is the program's path; PATH is not searched.
  std::vector<std::string> Arguments;
  /// The working folder; empty for ours.
  std::string Folder;
  /// NAME=VALUE entries that add to or replace our environment.
  std::vector<std::string> Environment;
  Limits Limit;
  /// A descriptor from createRuleset(), or -1 to leave it unconfined.
  int Ruleset = -1;
};

enum class Ending {
  Exited,
  Signaled,
  OutOfTime, ///< CPU time.
  OutOfMemory,
  OutOfOutput,
  Stalled, ///< Asleep for a long time, using no CPU.
};

struct ProcessResult {
  Ending End = Ending::Exited;
  /// The exit code, or the signal.
  int Code = 0;
  std::string Stdout;
  /// Its start and its end, if it is very long.
  std::string Stderr;
  double CpuSeconds = 0;

  bool succeeded() const { return End == Ending::Exited && Code == 0; }
};

/// Fails if the program cannot be started, or if interrupted().
Expected<ProcessResult> runProcess(const ProcessSpec &Spec);

/// The same for a user's script or another tool, whose own children may leave
/// its process group. They too are gone when it or this process is.
Expected<ProcessResult> runSupervised(ProcessSpec Spec);

/// The CPU time of this process and of every program that it has run.
double totalCpuSeconds();

} // namespace bpfhunt

#endif
