// Reads a user's file as a case.

#ifndef BPFHUNT_HARNESS_CASE_LOAD_H
#define BPFHUNT_HARNESS_CASE_LOAD_H

#include "harness/case/Case.h"

namespace bpfhunt {

/// Larger files are refused.
constexpr uint64_t MaxCaseBytes = 64 << 20;

/// The language that the name of \p Path implies, if any.
std::optional<Language> languageOf(StringRef Path);

/// \p Flags, if given, replace those of the last stage of the RUN line. Every
/// error names the file.
Expected<Case> loadCase(StringRef Path, ArrayRef<std::string> Flags = {});

} // namespace bpfhunt

#endif
