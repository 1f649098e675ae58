// What a supervised libFuzzer target tells the campaign about each input. It
// then waits for one byte, so that it uses no CPU while its job reduces.

#ifndef BPFHUNT_FUZZERS_GUIDED_TARGETREPORT_H
#define BPFHUNT_FUZZERS_GUIDED_TARGETREPORT_H

#include "harness/verdict/Verdict.h"

namespace bpfhunt {

/// Set for a target that is supervised through ServerSocket.
constexpr const char *SupervisedVariable = "BPFHUNT_SUPERVISED";

/// An entry may be this long, and a bulletin twice as long.
constexpr size_t MaxEntryBytes = 64 * 1024;

struct TargetReport {
  /// Empty unless there are findings.
  std::string Entry;
  std::string Family;
  std::vector<std::string> Features;
  Verdict Result;
  /// Since the last bulletin.
  double CpuSeconds = 0;
  uint64_t Compiles = 0;
  std::vector<uint64_t> NewBlocks;

  std::string encode() const;
  static std::optional<TargetReport> decode(StringRef Message);
};

} // namespace bpfhunt

#endif
