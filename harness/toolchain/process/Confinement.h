// Confines a child with Landlock: it may read anything, but it writes and
// executes only what is listed, and makes no TCP connection.

#ifndef BPFHUNT_HARNESS_TOOLCHAIN_PROCESS_CONFINEMENT_H
#define BPFHUNT_HARNESS_TOOLCHAIN_PROCESS_CONFINEMENT_H

#include "harness/toolchain/process/Child.h"

namespace bpfhunt {

/// Whether this kernel can. If not, the first call says so on standard error.
bool canConfine();

/// For ProcessSpec::Ruleset. Paths that do not exist are left out. A program's
/// dynamic linker is allowed with it.
Expected<Descriptor> createRuleset(ArrayRef<std::string> Writable,
                                   ArrayRef<std::string> Programs);

/// Puts the calling process under \p Ruleset. It is safe after vfork().
bool confineSelf(int Ruleset);

} // namespace bpfhunt

#endif
