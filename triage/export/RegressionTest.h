// A test for LLVM's own suite.

#ifndef BPFHUNT_TRIAGE_EXPORT_REGRESSIONTEST_H
#define BPFHUNT_TRIAGE_EXPORT_REGRESSIONTEST_H

#include "triage/bisect/Releases.h"

namespace bpfhunt {

struct RegressionTest {
  Language Lang;
  std::string Text;
  /// The good releases that its checks were drawn from. Without any, it can
  /// only say what must not happen.
  std::vector<ReleaseVerdict> DrawnFrom;
};

/// A test that fails on the toolchain of \p Bad, where \p C shows \p F.
Expected<RegressionTest> writeRegressionTest(Judge &Bad, ReleaseMatrix &Matrix,
                                             const Case &C, const Finding &F);

} // namespace bpfhunt

#endif
