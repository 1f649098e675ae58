// Fills the CoverageMap, if bpfhunt has named one: from breakpoints on the
// blocks that it lists, or else from the program's SanitizerCoverage counters.

#ifndef BPFHUNT_HARNESS_TOOLCHAIN_PRELOAD_COVERAGE_H
#define BPFHUNT_HARNESS_TOOLCHAIN_PRELOAD_COVERAGE_H

/// Call it in the server, before the snapshot.
void prepareCoverage(void);

/// Call these around each run. The first may also be called in the server, so
/// that its children need not each copy the code. The second may be called from
/// a signal handler.
void beginCoverage(void);
void endCoverage(void);

/// Handles a SIGTRAP with this ucontext, if a breakpoint of ours raised it.
int takeBreakpoint(void *Context);

/// Removes every breakpoint, so that the program may have SIGTRAP.
void removeBreakpoints(void);

#endif
