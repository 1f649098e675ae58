// The file through which a compiler tells which of its code has run. bpfhunt
// and the preloaded library both map it. This header is both C and C++.

#ifndef BPFHUNT_HARNESS_TOOLCHAIN_PRELOAD_COVERAGEMAP_H
#define BPFHUNT_HARNESS_TOOLCHAIN_PRELOAD_COVERAGEMAP_H

#include <stdint.h>

/// Names the file.
#define BPFHUNT_COVERAGE_VARIABLE "BPFHUNT_COVERAGE"

enum { CodeCounters = 192 * 1024, MaxBreakpoints = 64 * 1024 };

struct CoverageMap {
  /// Compilers add to these, and bpfhunt clears them. There is one for each
  /// breakpoint; without breakpoints, SanitizerCoverage's are folded into them.
  uint8_t Counters[CodeCounters];
  /// In how many more compiles each breakpoint is to be set. A block that most
  /// cases reach soon costs nothing.
  uint8_t Repeats[MaxBreakpoints];
  /// In rising order.
  uint64_t Addresses[MaxBreakpoints];
  uint32_t Breakpoints;
};

#endif
