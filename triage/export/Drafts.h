// Tests that are written from what a finding's oracle expects, and so need no
// compiler that gets the case right. Each function gives the best first, and it
// is for the caller to see that one fails on the faulty compiler.

#ifndef BPFHUNT_TRIAGE_EXPORT_DRAFTS_H
#define BPFHUNT_TRIAGE_EXPORT_DRAFTS_H

#include "triage/export/View.h"

namespace bpfhunt {

/// \p F must be of the case of \p Made, as below.
std::vector<Draft> draftsForTypes(Artifacts &Made, const Finding &F);
std::vector<Draft> draftsForRelocation(Artifacts &Made, const Finding &F);
/// For wrong code and for a malformed object.
std::vector<Draft> draftsForCode(Artifacts &Made, const Finding &F);
/// For a compile that does not end in an object. \p Source is the case's IR, if
/// any release can make it.
std::vector<Draft> draftsForFailure(const Case &C, StringRef Source,
                                    const Finding &F);

/// For what has no right output, and so has to be refused.
inline Draft expectDiagnostic() {
  return {View::Diagnostics, {"CHECK: error:"}};
}

} // namespace bpfhunt

#endif
