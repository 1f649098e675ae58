// The syntax of lit's shell: pipes, lists and redirections. Nothing is run.

#ifndef BPFHUNT_HARNESS_CASE_SHELLWORDS_H
#define BPFHUNT_HARNESS_CASE_SHELLWORDS_H

#include "harness/support/LLVM.h"

#include <string>
#include <vector>

namespace bpfhunt {

struct ShellCommand {
  /// Without redirections, and without `not`, `env X=Y` and the like, which
  /// only start the real command. Never empty.
  std::vector<std::string> Words;
  /// What standard input and output are redirected to, if anything.
  std::string Input, Output;
  bool Appends = false;
  /// Whether a pipe leads to it.
  bool IsPiped = false;
};

/// Cuts \p Line at each '|', ';', "&&" and "||" outside quotes.
std::vector<ShellCommand> splitCommands(StringRef Line);

} // namespace bpfhunt

#endif
