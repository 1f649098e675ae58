// One run of a program on a packet, as BPF_PROG_TEST_RUN makes it: in the guest
// kernel, and in the interpreter.

#ifndef BPFHUNT_HARNESS_MACHINES_KERNEL_TESTRUN_H
#define BPFHUNT_HARNESS_MACHINES_KERNEL_TESTRUN_H

#include "harness/machines/kernel/LoadReport.h"

#include <map>

namespace bpfhunt {

/// What a run starts from, and what it leaves.
struct RunState {
  uint32_t Result = 0;
  std::string Packet;
  /// A __sk_buff; empty for an XDP program.
  std::string Context;
  /// By section. Only a run's end has them.
  std::map<std::string, std::string> Globals;
};

/// A packet and a context that follow from \p Seed; nothing if programs of that
/// type are not run.
std::optional<RunState> startOfRun(unsigned ProgramType, uint64_t Seed);

/// Nothing if the kernel does not run it. An error is as for Guest::run().
Expected<std::optional<RunState>> runInGuest(const BpfObject &Object,
                                             StringRef Program,
                                             const RunState &Start,
                                             double CpuSeconds);

/// An error says why the interpreter cannot tell what the kernel would do.
Expected<RunState> runInInterpreter(const BpfObject &Object,
                                    const VerifiedProgram &Program,
                                    ArrayRef<LoadedMap> Maps,
                                    const RunState &Start);

/// The first thing that the two runs of a program of that type leave
/// differently; empty if there is none.
std::string firstDifference(unsigned ProgramType, const RunState &Kernel,
                            const RunState &Interpreter);

} // namespace bpfhunt

#endif
