// Writes FileCheck lines from what compilers print: what every good release
// agrees on, and a bad one lacks.

#ifndef BPFHUNT_TRIAGE_EXPORT_CHECKS_H
#define BPFHUNT_TRIAGE_EXPORT_CHECKS_H

#include "harness/verdict/Verdict.h"

namespace bpfhunt {

/// CHECK lines that the first of the \p Good assemblies passes, as many of the
/// others as can be, and \p Bad fails. Empty if the part of the assembly that
/// a defect of this kind is in does not tell them apart.
std::vector<std::string>
checksTelling(FindingKind Kind, ArrayRef<std::string> Good, StringRef Bad);

/// CHECK lines for that part of one assembly.
std::vector<std::string> checksFor(FindingKind Kind, StringRef Assembly);

/// \p Text as a pattern that matches just itself.
std::string literalPattern(StringRef Text);

} // namespace bpfhunt

#endif
