// Tests that run the backend's IR pass alone, as its tests in LLVM do.

#ifndef BPFHUNT_TRIAGE_EXPORT_PASSTEST_H
#define BPFHUNT_TRIAGE_EXPORT_PASSTEST_H

#include "triage/export/OutputTest.h"
#include "triage/export/TestParts.h"

namespace bpfhunt {

/// A test that the pass keeps the instructions which it now replaces in \p
/// Form. Nothing unless \p F is wrong code that goes when the pass is left out,
/// and the pass has nothing in \p Form that it must lower. On.Good is narrowed
/// to those that pass it.
Expected<std::optional<TestParts>> testOfIRPass(Bench &On, const Case &Form,
                                                const Finding &F);

} // namespace bpfhunt

#endif
