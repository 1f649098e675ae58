#include "triage/Identity.h"

namespace bpfhunt {

std::string identityOf(const Finding &F) {
  // One cause may show as two kinds, such as a crash and a verifier failure.
  // What a baseline gets right is none of its defects, however like one it is.
  return !F.Origin.empty()
             ? "origin " + F.Origin
             : (F.IsRegression ? "regression " : "cause ") + F.cause();
}

bool isSameDefect(const Finding &A, const Finding &B, Shared Common) {
  if (Common == Shared::Build)
    return identityOf(A) == identityOf(B);
  if (A.Kind != B.Kind)
    return false;
  switch (A.Kind) {
  case FindingKind::Crash:
  case FindingKind::Hang:
  case FindingKind::Memory:
    // Only newer releases name the optimizer's passes.
    return A.Site.OverflowsStack == B.Site.OverflowsStack &&
           (A.Site.OverflowsStack || A.Site.Pass.empty() ||
            B.Site.Pass.empty() || A.Site.Pass == B.Site.Pass);
  case FindingKind::WrongCode:
    // One piece of wrong code may trap or return a wrong value, by chance.
    return true;
  case FindingKind::Load:
    // One lost bound has many complaints, by what else is known of the value.
    return true;
  default:
    return A.Rule == B.Rule;
  }
}

const Finding *counterpartOf(const Finding &F, const Verdict &V) {
  const Finding *Best = nullptr;
  auto Likeness = [&](const Finding &Other) {
    return std::pair(Other.signature() == F.signature(),
                     Other.Cause == F.Cause);
  };
  for (const Finding &Other : V.Findings)
    if (isSameDefect(F, Other, Shared::Case) &&
        (!Best || Likeness(Other) > Likeness(*Best)))
      Best = &Other;
  return Best;
}

} // namespace bpfhunt
