// Compares two texts line by line.

#ifndef BPFHUNT_HARNESS_SUPPORT_DIFF_H
#define BPFHUNT_HARNESS_SUPPORT_DIFF_H

#include "harness/support/LLVM.h"

#include <string>
#include <vector>

namespace bpfhunt {

/// Which lines of \p A are in its longest common subsequence with \p B. It
/// takes time and memory for the product of their lengths.
std::vector<bool> sharedWith(ArrayRef<std::string> A, ArrayRef<std::string> B);

/// The lines that differ, after `-` or `+`, and up to \p Context lines around
/// each, after a space. Empty if none differs.
std::vector<std::string> diffOf(ArrayRef<std::string> Before,
                                ArrayRef<std::string> After, size_t Context);

} // namespace bpfhunt

#endif
