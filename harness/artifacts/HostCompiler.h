// Builds a case for the host, with the clang of the release that bpfhunt was
// built with.

#ifndef BPFHUNT_HARNESS_ARTIFACTS_HOSTCOMPILER_H
#define BPFHUNT_HARNESS_ARTIFACTS_HOSTCOMPILER_H

#include "harness/machines/host/Host.h"
#include "harness/toolchain/Compiler.h"

namespace bpfhunt {

enum class HostBuild {
  /// -O0 with UBSan, and checks of bounds and of uninitialized values.
  Sanitized,
  /// The same without UBSan, whose checked arithmetic hides from
  /// MemorySanitizer that an operand is uninitialized.
  MemoryOnly,
  Optimized,
};

/// The flags of \p C that bear on what its source means.
std::vector<std::string> languageFlags(const Case &C);

/// Compiles \p C with its languageFlags() and \p Flags.
Expected<Compilation> compileOnHost(const Case &C, ArrayRef<std::string> Flags);

/// \p Types has each function that \p C calls, and the calls fit them.
Expected<Reference> buildAndRun(const Case &C, const Prototypes &Types,
                                HostBuild Build);

} // namespace bpfhunt

#endif
