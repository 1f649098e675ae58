// What the CALL lines of a case should return, according to the host: the same
// file, built natively and run in a sandbox. The toolchain under test has no
// part in it. An error is a broken environment or an interrupt.

#ifndef BPFHUNT_HARNESS_ARTIFACTS_HOSTREFERENCE_H
#define BPFHUNT_HARNESS_ARTIFACTS_HOSTREFERENCE_H

#include "harness/case/Case.h"
#include "harness/machines/host/Host.h"

namespace bpfhunt {

/// The thread's last answer is kept, so asking again costs nothing.
Expected<Reference> referenceFor(const Case &C, Scrutiny Level);

struct HostOpinion {
  enum class View {
    Agrees,
    /// It gives another value, or finds undefined behaviour: the case is at
    /// fault, not the compiler.
    Disagrees,
    /// IR, BPF assembly or builtins, or big-endian code that shows its order.
    CannotExpress,
  };
  View Kind;
  std::string Reason;
};

/// Whether the host agrees with every stated value of \p C.
Expected<HostOpinion> confirmOnHost(const Case &C);

/// Restates each stated value of \p C as what the host returns. Only if the
/// result is Known does it change anything, and may a reducer keep \p C. The
/// last check for uninitialized values is left to the judge, so that only a
/// candidate which still fails pays for it. The reducer's final result deserves
/// confirmOnHost() too.
Expected<Reference> recomputeCalls(Case &C);

} // namespace bpfhunt

#endif
