// Chooses the form in which a test has its case.

#ifndef BPFHUNT_TRIAGE_EXPORT_FORM_H
#define BPFHUNT_TRIAGE_EXPORT_FORM_H

#include "harness/judge/Judge.h"

namespace bpfhunt {

struct TestForm {
  Case Input;
  /// The defect, as this form shows it.
  Finding Shown;
  /// Whether the finding's oracle can judge it. If not, it is known to show the
  /// defect because it compiles to the same.
  bool CanBeJudged = true;
};

/// The limit on a compile that tries whether \p F shows.
double trialSecondsFor(const Finding &F);

/// What the machine verifier says of \p C before the compile comes to the crash
/// or the fatal error \p F; empty if it is content.
Expected<std::string> verifiersComplaint(Judge &J, const Case &C,
                                         const Finding &F);

/// The form of \p C that runs the least of the compiler and still shows \p F on
/// \p J, without what it has no need of.
Expected<TestForm> chooseForm(Judge &J, const Case &C, const Finding &F);

} // namespace bpfhunt

#endif
