// Tests that make two objects of one input, and compare them.

#ifndef BPFHUNT_TRIAGE_EXPORT_COMPARINGTEST_H
#define BPFHUNT_TRIAGE_EXPORT_COMPARINGTEST_H

#include "harness/artifacts/Artifacts.h"
#include "triage/export/TestParts.h"

namespace bpfhunt {

/// What gives the compiler another heap, as a shell would set it.
constexpr StringRef OtherHeap =
    "GLIBC_TUNABLES=glibc.malloc.tcache_count=0:glibc.malloc.mxfast=0:"
    "glibc.malloc.perturb=165";

/// The object and the assembled text have the same loaded sections and globals.
TestParts testOfPrinter(Artifacts &Made);

/// The object is the same under another heap.
TestParts testOfRepeat(const Case &C);

/// \p C with debug info, if it is C, and any case without it.
Case withDebugInfo(Case C);
Case withoutDebugInfo(Case C);

/// The code of \p C is that of withoutDebugInfo().
TestParts testOfDebugInfo(const Case &C);

} // namespace bpfhunt

#endif
