// What the subcommands that start from one failing file share.

#ifndef BPFHUNT_CLI_REPRODUCING_H
#define BPFHUNT_CLI_REPRODUCING_H

#include "cli/Options.h"
#include "harness/case/Reproduce.h"

namespace bpfhunt {

/// The options that say which file, and which of its findings.
struct FailingFile {
  std::string ToolchainName;
  std::string Path;
  std::string Wanted;
  const std::vector<std::string> *Flags = nullptr;

  void declare(Options &O);

  /// Null is never returned: a toolchain without BPF is an error.
  Expected<std::unique_ptr<Judge>> createJudge() const;
  Expected<Reproduction> reproduceOn(Judge &J) const;

  /// Says why there is nothing to work on, and gives the exit code for that.
  int explainPassing(const Judge &J, const Verdict &V) const;

  /// The name of the input, without folder and extension.
  std::string stem() const;
};

/// One for each core, unless the user said.
unsigned jobsOf(std::optional<uint64_t> Asked);

} // namespace bpfhunt

#endif
