// Whether two builds made the same of a case.

#ifndef BPFHUNT_TRIAGE_BASELINE_SAMEOUTPUT_H
#define BPFHUNT_TRIAGE_BASELINE_SAMEOUTPUT_H

#include "harness/artifacts/Artifacts.h"

namespace bpfhunt {

/// \p Text, which \p Of wrote, without the folder that it ran in and the
/// version of \p By. Its length stays.
std::string anonymized(StringRef Text, const Compilation &Of,
                       const Toolchain &By);

/// Whether both compiles succeed, and write the same bytes.
bool isSameProduct(Artifacts &A, Artifacts &B);

/// The same for the parts that a loader reads: code, data, symbols and BTF.
bool isSameProgram(Artifacts &A, Artifacts &B, bool WithBtf = true);

} // namespace bpfhunt

#endif
