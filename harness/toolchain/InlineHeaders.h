// Makes a case that needs no other file.

#ifndef BPFHUNT_HARNESS_TOOLCHAIN_INLINEHEADERS_H
#define BPFHUNT_HARNESS_TOOLCHAIN_INLINEHEADERS_H

#include "harness/toolchain/Compiler.h"

namespace bpfhunt {

/// \p C preprocessed, if it is C that includes something and can be; otherwise
/// \p C itself. A RELOCATE line needs its conditionals, so such a case is kept.
Expected<Case> withHeadersInlined(Compiler &Compile, const Case &C);

} // namespace bpfhunt

#endif
