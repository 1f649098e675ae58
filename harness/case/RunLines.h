// Reads RUN lines as lit would, but runs nothing: it follows the file through
// pipes and temporary files, and keeps the chains of clang, opt and llc.

#ifndef BPFHUNT_HARNESS_CASE_RUNLINES_H
#define BPFHUNT_HARNESS_CASE_RUNLINES_H

#include "harness/case/Command.h"
#include <optional>

namespace bpfhunt {

struct RunLine {
  unsigned Number = 0;
  /// What follows `RUN:`, with continuations joined.
  std::string Text;
};

struct Chain {
  std::vector<Command> Pipeline;
  /// The part of a split-file test that it reads; empty for the whole file.
  std::string Part;
  /// Where the parts are, within the scratch folder.
  std::string PartsFolder;
  /// Whether its clang names no target, and so was given BPF.
  bool HasDefaultTarget = false;

  bool operator==(const Chain &) const = default;
};

struct FollowedLines {
  std::vector<Chain> Chains;
  /// For each command that compiles something and cannot be followed, why.
  std::vector<std::string> Unfollowed;
};

/// At least one chain, or an error that says why there is none. A refused flag
/// is an error wherever it stands. Both branches of each `%if` are taken.
Expected<FollowedLines> readRunLines(ArrayRef<RunLine> Lines);

/// The tool that \p Word names: "llc", "clang++-19", "build/bin/opt", "%clang".
std::optional<Tool> toolNamed(StringRef Word);

/// A command from all of \p Words, the first of which names a tool. A word that
/// looks like a source file is taken for the input, and dropped.
Expected<Command> readCommand(ArrayRef<std::string> Words);

/// The driver's command that assembles as \p Words, of llvm-mc or of -cc1as,
/// do.
std::vector<std::string> assembleWithDriver(ArrayRef<std::string> Words);

} // namespace bpfhunt

#endif
