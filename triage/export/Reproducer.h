// How a reader sees a defect with stock tools, and what they show.

#ifndef BPFHUNT_TRIAGE_EXPORT_REPRODUCER_H
#define BPFHUNT_TRIAGE_EXPORT_REPRODUCER_H

#include "harness/judge/Judge.h"

namespace bpfhunt {

struct Reproducer {
  /// The names and the texts of the files that the commands read.
  std::vector<std::pair<std::string, std::string>> Files;
  /// For a POSIX shell.
  std::vector<std::string> Commands;
  /// The part of the output or the stack that has the fault, if it is known,
  /// and a sentence that says what it is.
  std::string Caption, Excerpt;
};

Expected<Reproducer> reproducerOf(Judge &Bad, const Case &C, const Finding &F);

} // namespace bpfhunt

#endif
