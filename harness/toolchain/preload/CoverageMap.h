// The file through which a compiler tells which of its code has run. bpfhunt
// and the preloaded library both map it. This header is both C and C++.

#ifndef BPFHUNT_HARNESS_TOOLCHAIN_PRELOAD_COVERAGEMAP_H
#define BPFHUNT_HARNESS_TOOLCHAIN_PRELOAD_COVERAGEMAP_H

#include <stdint.h>

/// Names the file.
#define BPFHUNT_COVERAGE_VARIABLE "BPFHUNT_COVERAGE"

enum { CodeCounters = 512 * 1024, MaxModules = 16, MaxModulePath = 4096 };

struct CoverageMap {
  /// Compilers add to these, and bpfhunt clears them. There is one for each
  /// breakpoint; without breakpoints, SanitizerCoverage's are folded into them.
  uint8_t Counters[CodeCounters];
  /// Whether each breakpoint is still to be set. A block that bpfhunt has seen
  /// enough of costs nothing.
  uint8_t IsWanted[CodeCounters];
  /// From the base of their module, and in rising order within it.
  uint32_t Addresses[CodeCounters];
  /// The breakpoints [Begin, End) lie in the program or library at Path.
  struct {
    char Path[MaxModulePath];
    uint32_t Begin, End;
  } Modules[MaxModules];
  uint32_t Breakpoints;
  /// While this is 0, no breakpoint is set.
  uint32_t IsOn;
};

#endif
