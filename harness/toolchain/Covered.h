// A compiler that tells which of its code has run.

#ifndef BPFHUNT_HARNESS_TOOLCHAIN_COVERED_H
#define BPFHUNT_HARNESS_TOOLCHAIN_COVERED_H

#include "harness/toolchain/Compiler.h"

namespace bpfhunt {

/// Like createFastCompiler(), but its programs fill the CoverageMap in the file
/// \p MapPath. For `builtin`, only the worker does.
Expected<std::unique_ptr<Compiler>> createCoveredCompiler(const Toolchain &T,
                                                          StringRef MapPath);

} // namespace bpfhunt

#endif
