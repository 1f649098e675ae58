// A report for LLVM's tracker, in Markdown.

#ifndef BPFHUNT_TRIAGE_EXPORT_BUGREPORT_H
#define BPFHUNT_TRIAGE_EXPORT_BUGREPORT_H

#include "triage/bisect/Locate.h"
#include "triage/bisect/Releases.h"

namespace bpfhunt {

struct BugFacts {
  const Toolchain &On;
  const Case &Input;
  const Finding &What;
  Whereabouts Where;
  std::vector<ReleaseVerdict> Releases;
  /// What the stock compiler printed.
  std::string Output;
  /// It is set for a regression.
  const Toolchain *Baseline = nullptr;
};

std::string writeBugReport(const BugFacts &Facts);

/// What should have happened instead of \p F, as a sentence.
StringRef expectationOf(const Finding &F);

} // namespace bpfhunt

#endif
