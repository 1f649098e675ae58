// What the libFuzzer targets share. The compiler runs in another process, so
// its coverage reaches libFuzzer as extra counters, and its crashes as
// verdicts.

#ifndef BPFHUNT_FUZZERS_TARGETS_TARGET_H
#define BPFHUNT_FUZZERS_TARGETS_TARGET_H

#include "generators/Generator.h"

namespace bpfhunt {

struct TargetSettings {
  Capabilities Supported;
  std::vector<const Family *> Families;
};

/// Reads BPFHUNT_TOOLCHAIN, BPFHUNT_GENERATORS and BPFHUNT_KNOWN, the first
/// time.
const TargetSettings &targetSettings();

/// Judges an entry with every oracle. A signature
/// that is not known aborts the process. Returns what libFuzzer expects.
int testEntry(StringRef Entry);

inline StringRef textOf(const uint8_t *Data, size_t Size) {
  return {reinterpret_cast<const char *>(Data), Size};
}

/// Returns 0, which asks for another try, if it does not fit.
size_t giveEntry(StringRef Entry, uint8_t *Data, size_t MaxSize);

} // namespace bpfhunt

#endif
