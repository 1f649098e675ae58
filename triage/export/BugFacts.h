// Makes the experiments that an export rests on.

#ifndef BPFHUNT_TRIAGE_EXPORT_BUGFACTS_H
#define BPFHUNT_TRIAGE_EXPORT_BUGFACTS_H

#include "triage/bisect/Locate.h"
#include "triage/export/RegressionTest.h"
#include "triage/export/Reproducer.h"

namespace bpfhunt {

struct BugFacts {
  Toolchain On;
  /// It is set for a regression.
  std::optional<Toolchain> Baseline;
  /// Without directive lines, as a reader gets it.
  Case Input;
  /// With its cause.
  Finding What;
  Whereabouts Where;
  std::vector<ReleaseVerdict> Releases;
  /// For each release, the title of the finding that it has in place of this
  /// one; empty if it has none.
  std::vector<std::string> Instead;
  /// A diff of what the guilty pass does; empty if there is none to show.
  std::string PassChange;
  /// What the machine verifier says of a compile that fails without it too.
  std::string Complaint;
  /// The releases that get Input right, and fail so on what it was reduced
  /// from.
  std::vector<ReleaseVerdict> BadUnreduced;
  Reproducer Steps;
  /// The release of Linux that rejects the program, if that is the finding.
  std::string Kernel;
  RegressionTest Test;
};

/// \p C shows \p F to \p J, and is what is left of \p Unreduced.
Expected<BugFacts> gatherFacts(Judge &J, const Case &C, const Finding &F,
                               const Case &Unreduced);

} // namespace bpfhunt

#endif
