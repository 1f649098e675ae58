// Says what should have happened in place of a finding.

#ifndef BPFHUNT_TRIAGE_EXPORT_EXPECTED_H
#define BPFHUNT_TRIAGE_EXPORT_EXPECTED_H

#include "harness/case/Case.h"
#include "harness/verdict/Finding.h"

namespace bpfhunt {

/// One sentence that holds for every finding of the kind of \p F.
StringRef expectationOf(const Finding &F);

/// Whole sentences of plain text, in the terms of \p C.
std::string describeExpectation(const Case &C, const Finding &F);

/// An INPUT line for a reader who has no bpfhunt: "`f` is called with
/// `arg1=0x7`".
std::string describeInput(StringRef Line);

} // namespace bpfhunt

#endif
