// What the subcommands that judge a user's file share.

#ifndef BPFHUNT_CLI_FAILINGFILE_H
#define BPFHUNT_CLI_FAILINGFILE_H

#include "cli/Options.h"
#include "harness/judge/Reproduce.h"

namespace bpfhunt {

/// A toolchain that cannot compile for BPF is an error. Only work that is
/// stored needs the builds identified, which takes a tenth of a second.
Expected<std::unique_ptr<Judge>> createBpfJudge(StringRef ToolchainName,
                                                StringRef BaselineName = "",
                                                bool Identifies = false);

/// The options that say which file, and which of its findings.
struct FailingFile {
  std::string ToolchainName;
  std::string BaselineName;
  std::string Path;
  std::string Wanted;
  std::vector<std::string> Oracles;
  const std::vector<std::string> *Flags = nullptr;

  void declare(Options &O);

  /// Prints any remark on the choice of release or flags.
  Expected<Reproduction> reproduceOn(Judge &J) const;

  /// Says why there is nothing to work on, and gives the exit code for that.
  int explainPassing(Judge &J, const Verdict &V) const;

  /// The name of the input, without folder and extension.
  std::string stem() const;
};

/// What else it takes to see a rejection by the verifier, if \p V has not
/// looked for one and the case or the command suggests that it should. Else
/// empty.
StringRef hintAtLoading(const Verdict &V);

} // namespace bpfhunt

#endif
