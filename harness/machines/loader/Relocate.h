// Applies CO-RE relocations for a target's types, by the rules of libbpf's
// relo_core.c.

#ifndef BPFHUNT_HARNESS_MACHINES_LOADER_RELOCATE_H
#define BPFHUNT_HARNESS_MACHINES_LOADER_RELOCATE_H

#include "harness/readers/btf/Access.h"
#include "harness/readers/object/Instruction.h"

namespace bpfhunt {

struct Relocated {
  enum class Ending {
    Patched,
    /// It traps if it is reached, since the target lacks what it is about.
    Poisoned,
    /// libbpf does not load the object.
    Refused,
    /// The program may rightly act otherwise than one compiled for the target.
    Incomparable,
  };
  Ending End = Ending::Patched;
  /// Why it is refused or incomparable, with no name or number.
  std::string Reason;
};

/// Patches the instruction at the start of \p Slots for \p R, unless the result
/// says that it is not Patched.
Relocated relocate(const btf::CoreRecord &R, const btf::Btf &Local,
                   const btf::Btf &Target, bool LittleEndian,
                   llvm::MutableArrayRef<Instruction> Slots);

} // namespace bpfhunt

#endif
