// An installed LLVM: where its programs are.

#ifndef BPFHUNT_HARNESS_TOOLCHAIN_TOOLCHAIN_H
#define BPFHUNT_HARNESS_TOOLCHAIN_TOOLCHAIN_H

#include "harness/support/LLVM.h"

#include <string>
#include <vector>

namespace bpfhunt {

struct Toolchain {
  std::string Clang;
  /// The line of `clang --version` that names the release.
  std::string Version;
  unsigned Release = 0;
  /// For `builtin`, the program into which this same LLVM is linked.
  std::string Worker;
  /// The file that does the compiling, behind any link or wrapper.
  std::string RealClang;
  /// Whether Clang is a script, which may do anything besides running it.
  bool IsScript = false;
  /// Whether that script has scripts for llc and the like beside it.
  bool HasScriptsBeside = false;
  /// A hash of its content, once identifyBuild() has been called.
  std::string Build;

  /// The path of a program of this toolchain, such as "llc"; empty if absent.
  std::string program(StringRef Name) const;
};

/// \p Name is a release number, an install or build folder, a clang, or
/// "builtin". Empty means the newest clang on PATH.
Expected<Toolchain> findToolchain(StringRef Name);

/// One toolchain for each release on PATH or installed by scripts/toolchains,
/// oldest first.
std::vector<Toolchain> installedToolchains();

} // namespace bpfhunt

#endif
