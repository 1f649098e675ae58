#include "reducers/reduce/FindingTest.h"
#include "harness/artifacts/HostReference.h"

namespace bpfhunt {

/// A candidate may have lost a `return` or half of its debug info. That excuses
/// odd code and odd BTF, but no crash; and clang's own debug info stays sound.
static bool isCredible(const Case &Candidate, const Finding &F) {
  // A newer front end may rightly refuse what an older one let pass.
  if (F.IsLoss)
    return false;
  // A fatal error is how LLVM turns away IR that its verifier lets through.
  if (F.Kind == FindingKind::Fatal)
    return Candidate.Lang == Language::C;
  if (isCompileFailure(F.Kind))
    return F.Kind != FindingKind::Hang;
  return Candidate.Lang == Language::C &&
         (F.Kind == FindingKind::Btf || F.Kind == FindingKind::Core);
}

void FindingTest::noteOthers(const Case &Candidate, const Verdict &V) {
  std::lock_guard Guard(Lock);
  for (const Finding &F : V.Findings)
    if (Options.OnOtherFinding && isCredible(Candidate, F) &&
        Seen.insert(F.signature()).second)
      Options.OnOtherFinding(Candidate, F);
}

Expected<bool> FindingTest::holds(Case &Candidate, unsigned Job) {
  if (Wanted.Kind == FindingKind::WrongCode && Candidate.Calls.empty() &&
      Candidate.Inputs.empty())
    return false;
  if (AsksHost) {
    Expected<Reference> Host = recomputeCalls(Candidate);
    if (!Host)
      return Host.takeError();
    if (Host->Kind != Reference::Status::Known)
      return false;
  }
  Expected<Verdict> V = Judges[Job]->judge(
      Candidate.asSaved(), {CpuSeconds, Wanted.Kind, /*TrustsCalls=*/true});
  if (!V)
    return V.takeError();
  noteOthers(Candidate, *V);
  const Finding *Kept = V->keeps(Wanted);
  if (!Kept)
    return false;
  // A change may have renamed or moved what the input names.
  Candidate = Candidate.replaying(Kept->Input);
  if (!AsksHost)
    return true;
  Expected<HostOpinion> Host = confirmOnHost(Candidate);
  if (!Host)
    return Host.takeError();
  return Host->Kind == HostOpinion::View::Agrees;
}

} // namespace bpfhunt
