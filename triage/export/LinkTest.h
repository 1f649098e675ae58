// Tests of two modules that are linked.

#ifndef BPFHUNT_TRIAGE_EXPORT_LINKTEST_H
#define BPFHUNT_TRIAGE_EXPORT_LINKTEST_H

#include "triage/export/TestParts.h"
#include "triage/export/View.h"

namespace bpfhunt {

/// A test that the two units of \p C keep, once they are linked, what each has
/// by itself.
Expected<TestParts> testOfLinking(Judge &Bad, const Viewer &Views,
                                  const Case &C, const Finding &F);

} // namespace bpfhunt

#endif
