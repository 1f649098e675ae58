// What a regression test says, without the comment markers of its language.

#ifndef BPFHUNT_TRIAGE_EXPORT_TESTPARTS_H
#define BPFHUNT_TRIAGE_EXPORT_TESTPARTS_H

#include "harness/case/Case.h"

namespace bpfhunt {

struct TestParts {
  /// Each is what follows `RUN:`.
  std::vector<std::string> Commands;
  /// What they read.
  Case Input;
  std::vector<std::string> Checks;
  /// Where it goes in llvm-project.
  StringRef Folder = "llvm/test/CodeGen/BPF";
  /// The feature of lit that it needs, if any.
  StringRef Requires;
  /// What should happen, if the test knows that better than the finding does.
  std::string Expectation;
  /// For whoever adopts the test.
  StringRef Note;
  /// Whether split-file cuts its input into several.
  bool HasParts = false;
};

} // namespace bpfhunt

#endif
