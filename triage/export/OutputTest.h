// Tests that run one compile, and check its output.

#ifndef BPFHUNT_TRIAGE_EXPORT_OUTPUTTEST_H
#define BPFHUNT_TRIAGE_EXPORT_OUTPUTTEST_H

#include "triage/export/Form.h"
#include "triage/export/View.h"

namespace bpfhunt {

/// The compilers that a test is tried on.
struct Bench {
  /// It may have a baseline.
Judge &Bad;
  /// Those that get the original case right, the newest first.
  std::vector<Judge *> Good;
  const ReleaseMatrix &Matrix;
  Viewer Views;
};

struct TriedDraft {
  Draft Best;
  /// Those of Bench::Good that pass it.
  std::vector<Judge *> Passing;
  /// Whether its checks are of today's output, and have to fail.
  bool IsInverted = false;
};

/// Checks that fail on the faulty compiler. They are what the oracle expects,
/// or else what compiles without the fault have and the faulty one lacks.
Expected<TriedDraft> draftOutputTest(Bench &On, const Case &Original,
                                     const TestForm &Form);

} // namespace bpfhunt

#endif
