// Makes a case that needs no other file, and no particular name.

#ifndef BPFHUNT_HARNESS_ARTIFACTS_SELFCONTAINED_H
#define BPFHUNT_HARNESS_ARTIFACTS_SELFCONTAINED_H

#include "harness/toolchain/Compiler.h"

namespace bpfhunt {

/// \p C without its folder and name. If the preprocessor makes something else
/// of it then, or takes in headers, the result is preprocessed. A RELOCATE line
/// needs its conditionals, so such a case stays as it is.
Expected<Case> selfContained(Compiler &Compile, const Case &C);

/// What the preprocessor makes of \p C; empty if it fails.
Expected<std::string> preprocess(Compiler &Compile, const Case &C);

/// Whether the preprocessor gives other lines of \p C to BPF than to the host.
Expected<bool> hasHostTwin(Compiler &Compile, const Case &C);

/// \p C with those lines that the host gets.
Case asHostTwin(Case C);

} // namespace bpfhunt

#endif
