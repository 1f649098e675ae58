// Names a complaint of the kernel's verifier or of libbpf in one line that
// holds while the input changes.

#ifndef BPFHUNT_HARNESS_ORACLES_LOAD_COMPLAINTS_H
#define BPFHUNT_HARNESS_ORACLES_LOAD_COMPLAINTS_H

#include "harness/support/LLVM.h"

#include <string>

namespace bpfhunt {

/// \p Line without its registers, numbers and names of functions.
std::string verifierRule(StringRef Line);

/// \p Line without its numbers, and without what it quotes.
std::string libbpfRule(StringRef Line);

} // namespace bpfhunt

#endif
