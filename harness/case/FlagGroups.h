// Reads a command line as flags with their values, rather than as words.

#ifndef BPFHUNT_HARNESS_CASE_FLAGGROUPS_H
#define BPFHUNT_HARNESS_CASE_FLAGGROUPS_H

#include "harness/case/Command.h"

namespace bpfhunt {

/// A flag and its values: {"-g"}, {"-x", "c++"}, {"-mllvm", "-print-changed"},
/// {"-Xclang", "-target-feature", "-Xclang", "+alu32"}.
using FlagGroup = ArrayRef<std::string>;

std::vector<FlagGroup> groupFlags(ArrayRef<std::string> Flags);

/// Removes the groups for which \p Unwanted holds.
void eraseFlags(Command &C, function_ref<bool(FlagGroup)> Unwanted);

/// Whether the word after \p Flag names a file or folder other than the input.
bool takesFile(StringRef Flag);

/// Whether \p Group only makes the compiler write a file for the build system,
/// or colours its messages.
bool isBuildSystemFlag(FlagGroup Group);

/// Makes the relative paths of headers and their folders relative to \p Folder,
/// since the compiler runs elsewhere.
void anchorPaths(Command &C, StringRef Folder);

/// Whether \p C is `clang -cc1`.
bool isCc1(const Command &C);

} // namespace bpfhunt

#endif
