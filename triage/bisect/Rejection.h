// Finds what in a compile keeps a program from loading.

#ifndef BPFHUNT_TRIAGE_BISECT_REJECTION_H
#define BPFHUNT_TRIAGE_BISECT_REJECTION_H

#include "triage/bisect/Releases.h"
#include "triage/blame/Passes.h"

namespace bpfhunt {

/// A pass such that the program loads if the optional passes stop just before
/// it, and does not if they stop just after it. It has no name if none is
/// found.
Expected<GuiltyPass> findRejectingPass(Judge &J, const Case &C,
                                       const Finding &F);

/// The cause of a finding of the kind Load: its complaint and that pass.
Expected<std::string> blameRejection(Judge &J, const Case &C, const Finding &F);

/// Whether nothing that was tried gets the case of \p F loaded: no skipped
/// pass, no other CPU, and no release of \p Row. \p F has been blamed.
bool mayBeVerifiersLimit(const Finding &F, ArrayRef<ReleaseVerdict> Row);

/// What to tell the user then.
constexpr StringRef VerifiersLimitNote =
    "No release and no skipped pass that was tried avoids this rejection. It "
    "may be a limit of the verifier, and not the compiler's fault.";

} // namespace bpfhunt

#endif
