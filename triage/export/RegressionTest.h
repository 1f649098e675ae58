// Writes a test for llvm-project that fails until a defect is fixed.

#ifndef BPFHUNT_TRIAGE_EXPORT_REGRESSIONTEST_H
#define BPFHUNT_TRIAGE_EXPORT_REGRESSIONTEST_H

#include "triage/bisect/Releases.h"

namespace bpfhunt {

struct RegressionTest {

  std::string Text;
  /// Where it goes in llvm-project.
  StringRef Folder;
  /// The releases that it was seen to pass on. One that compares two compiles
  /// is taken to pass where the defect does not show.
  std::vector<ReleaseVerdict> Passing;
  /// Whether it rules out today's fault, and does not say what is right.
  bool OnlyForbids = false;
  /// What it compiles.
  Case Input;
  /// What should happen, in whole sentences.
  std::string Expectation;
};

/// A test that fails on the toolchain of \p Bad, where \p C shows \p F. \p Row
/// has the standing of each release of \p Matrix.
Expected<RegressionTest> writeRegressionTest(Judge &Bad,
                                             const ReleaseMatrix &Matrix,
                                             ArrayRef<ReleaseVerdict> Row,
                                             const Case &C, const Finding &F);

} // namespace bpfhunt

#endif
