// Keeps a case that has a LOAD line loadable while it is reduced.

#ifndef BPFHUNT_REDUCERS_REDUCE_LOADABLE_H
#define BPFHUNT_REDUCERS_REDUCE_LOADABLE_H

#include "harness/toolchain/Compiler.h"

namespace bpfhunt {

/// Whether \p Less declares the licence that \p Whole does. Nothing in a
/// program refers to it, and yet the kernel keeps most helpers from one that
/// has none.
Expected<bool> keepsLicense(Compiler &Compile, const Case &Whole,
                            const Case &Less);

} // namespace bpfhunt

#endif
