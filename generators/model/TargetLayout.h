// Where members lie and how large types are on the system that a program runs
// on. That need not be the system whose types it was compiled with.

#ifndef BPFHUNT_GENERATORS_MODEL_TARGETLAYOUT_H
#define BPFHUNT_GENERATORS_MODEL_TARGETLAYOUT_H

#include "generators/model/Type.h"

#include "llvm/ADT/DenseMap.h"

namespace bpfhunt {

/// What it does not list is the same on both systems, so an empty one is the
/// program's own.
struct TargetLayout {
  llvm::DenseMap<const Type *, const Type *> Types{};
  llvm::DenseMap<const Member *, const Member *> Members{};

  const Type *of(const Type *T) const { return Types.lookup_or(T, T); }
  const Member &of(const Member &M) const { return *Members.lookup_or(&M, &M); }
};

} // namespace bpfhunt

#endif
