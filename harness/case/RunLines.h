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

  bool operator==(const Chain &) const = default;
};

/// At least one chain, or an error that says why there is none. A refused flag
/// is an error wherever it stands.
Expected<std::vector<Chain>> readRunLines(ArrayRef<RunLine> Lines);

/// The tool that \p Word names: "llc", "clang++-19", "build/bin/opt", "%clang".
std::optional<Tool> toolNamed(StringRef Word);

/// A command from all of \p Words, the first of which names a tool. A word that
/// looks like a source file is taken for the input, and dropped.
Expected<Command> readCommand(ArrayRef<std::string> Words);

} // namespace bpfhunt

#endif
