// Writes FileCheck's patterns, and tries them with FileCheck's own library.

#ifndef BPFHUNT_TRIAGE_EXPORT_PATTERNS_H
#define BPFHUNT_TRIAGE_EXPORT_PATTERNS_H

#include "harness/support/LLVM.h"

#include <string>
#include <vector>

namespace bpfhunt {

/// \p Text as a pattern that matches just itself.
std::string literalPattern(StringRef Text);

/// A pattern for an instruction in LLVM's syntax. It leaves the target of a
/// jump open, and unless \p KeepsRegisters is set, all registers but r10.
std::string instructionPattern(StringRef Text, bool KeepsRegisters = false);

/// Whether FileCheck passes \p Output. Each of \p Checks is a whole directive.
bool satisfies(ArrayRef<std::string> Checks, StringRef Output);

} // namespace bpfhunt

#endif
