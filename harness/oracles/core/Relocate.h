// Relocates an object for a target's types, as libbpf would.

#ifndef BPFHUNT_HARNESS_ORACLES_CORE_RELOCATE_H
#define BPFHUNT_HARNESS_ORACLES_CORE_RELOCATE_H

#include "harness/btf/Access.h"

namespace bpfhunt {

/// The bytes of \p Object, whose BTF is \p Local, patched for \p Target. Types
/// of the target with a ___flavor in their names are not part of it.
///
/// An instruction is poisoned, so that it traps, if a loader would poison or
/// refuse it, if its result may rightly depend on the local types, or if
/// \p IsTrusted rejects its relocation.
std::string relocate(const BpfObject &Object, const btf::Btf &Local,
                     const btf::Btf &Target,
                     function_ref<bool(const btf::CoreRecord &)> IsTrusted);

} // namespace bpfhunt

#endif
