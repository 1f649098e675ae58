// When two findings are one defect. Campaigns, --known, merge, bisect and
// reduce all ask here.

#ifndef BPFHUNT_TRIAGE_IDENTITY_H
#define BPFHUNT_TRIAGE_IDENTITY_H

#include "harness/verdict/Verdict.h"

namespace bpfhunt {

/// What two findings have in common, and so what can be compared.
enum class Shared {
  /// They come from any two cases on one build, and both have been blamed.
  Build,
  /// They come from one case, on any two builds or with other flags. Causes,
  /// frames and the names of passes may then differ.
  Case,
};

bool isSameDefect(const Finding &A, const Finding &B, Shared Common);

/// A key that two findings have in common if they are one defect on one build.
std::string identityOf(const Finding &F);

/// The finding of \p V, a verdict on the case of \p F, that is the same defect.
const Finding *counterpartOf(const Finding &F, const Verdict &V);

} // namespace bpfhunt

#endif
