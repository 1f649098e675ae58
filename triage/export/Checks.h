// Checks that tell right output from wrong: what every right output agrees on,
// and the wrong one lacks.

#ifndef BPFHUNT_TRIAGE_EXPORT_CHECKS_H
#define BPFHUNT_TRIAGE_EXPORT_CHECKS_H

#include "triage/export/View.h"

namespace bpfhunt {

/// A test that the first of the \p Good outputs passes, as many of the others
/// as can be, and \p Bad fails. Nothing if no line tells them apart.
std::optional<TestDraft> tellApart(View V, ArrayRef<std::string> Good,
                                   StringRef Bad);

/// A test that asks for each line of \p Good.
TestDraft askForAll(View V, StringRef Good);

/// A test that fails on the very lines of \p Bad, for want of anything better.
TestDraft forbidAll(View V, StringRef Bad);

} // namespace bpfhunt

#endif
