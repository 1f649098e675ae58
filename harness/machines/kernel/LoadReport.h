// What comes of loading an object's programs into the guest with libbpf.

#ifndef BPFHUNT_HARNESS_MACHINES_KERNEL_LOADREPORT_H
#define BPFHUNT_HARNESS_MACHINES_KERNEL_LOADREPORT_H

#include "harness/support/LLVM.h"

#include <string>
#include <vector>

namespace bpfhunt {

class BpfObject;
struct GuestAnswer;

struct VerifiedProgram {
  std::string Name;
  /// BPF_PROG_TYPE_*.
  unsigned Type = 0;
  /// The instructions that the verifier went through.
  uint64_t Processed = 0;
  /// The lines of the verifier's complaint; none if it accepts the program.
  std::vector<std::string> Complaint;
  /// The last instructions on the way to it. A line of source, which starts
  /// with "; ", comes before its instructions.
  std::vector<std::string> LastSteps;

  bool isAccepted() const { return Complaint.empty(); }
};

/// A map as libbpf made it.
struct LoadedMap {
  std::string Name;
  /// BPF_MAP_TYPE_*.
  unsigned Type = 0;
  unsigned KeyBytes = 0, ValueBytes = 0, Entries = 0;
};

struct LoadReport {
  std::vector<LoadedMap> Maps;
  std::vector<VerifiedProgram> Programs;
  /// The programs whose section tells libbpf of no type.
  std::vector<std::string> Untyped;
  /// What libbpf said, if it gave up by itself.
  std::vector<std::string> Refusal;
  /// As GuestAnswer has them.
  std::string Stopped, LastWords;
  /// N of the newest -mcpu=vN that the kernel takes.
  unsigned NewestCpu = 0;

  const VerifiedProgram *find(StringRef Name) const;
  /// Whether the verifier has judged programs, and accepted them all.
  bool isAccepted() const;
};

/// Whether \p Object has a function that libbpf would take for a program.
bool hasPrograms(const BpfObject &Object);

/// Asks the guest of this thread.
Expected<LoadReport> loadInGuest(const BpfObject &Object, double CpuSeconds);

LoadReport readLoadReport(const GuestAnswer &Answer);

} // namespace bpfhunt

#endif
