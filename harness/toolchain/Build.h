// Tells builds of LLVM apart by their content. --version cannot: a patch that
// is not committed leaves it as it was.

#ifndef BPFHUNT_HARNESS_TOOLCHAIN_BUILD_H
#define BPFHUNT_HARNESS_TOOLCHAIN_BUILD_H

#include "harness/toolchain/Toolchain.h"

#include <set>

namespace bpfhunt {

/// The paths of \p T's programs, and of the libraries that they load, but for
/// the system's own.
Expected<std::set<std::string>> filesOfBuild(const Toolchain &T);

/// Sets \p T's Build to a hash of its programs and of the libraries that they
/// load. It does not depend on where they are, or on the system's own
/// libraries, so that shards on several machines agree.
Error identifyBuild(Toolchain &T);

/// Fails if a build that this process has identified has changed since. It
/// costs a few calls of stat.
Error requireUnchangedBuilds();

/// A run that was stored without a hash is known by its version alone.
bool isSameBuild(const Toolchain &A, const Toolchain &B);

/// "clang version 22.1.8, build 1f0c94d2".
std::string nameOfBuild(const Toolchain &T);

/// A hash of the file's bytes.
Expected<uint64_t> hashFile(const Twine &Path);

} // namespace bpfhunt

#endif
