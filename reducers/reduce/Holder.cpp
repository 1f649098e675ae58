#include "reducers/reduce/Holder.h"
#include "harness/oracles/code/Reference.h"

namespace bpfhunt {

/// A candidate may have lost a `return` or half of its debug info. That excuses
/// odd code and odd BTF, but no crash; and clang's own debug info stays sound.
static bool isCredible(const Case &Candidate, const Finding &F) {
  // A fatal error is how LLVM turns away IR that its verifier lets through.
  if (F.Is == Kind::Fatal)
    return Candidate.Lang == Language::C;
  if (isCompileFailure(F.Is))
    return F.Is != Kind::Hang;
  return Candidate.Lang == Language::C &&
         (F.Is == Kind::Btf || F.Is == Kind::Core);
}

void Holder::noteOthers(const Case &Candidate, const Verdict &V) {
  std::lock_guard Guard(Lock);
  for (const Finding &F : V.Findings)
    if (Options.OnOtherFinding && isCredible(Candidate, F) &&
        Seen.insert(F.Signature).second)
      Options.OnOtherFinding(Candidate, F);
}

Expected<bool> Holder::holds(Case &Candidate, unsigned Job) {
  if (Wanted.Is == Kind::WrongCode && Candidate.Calls.empty())
    return false;
  if (AsksHost) {
    Expected<Reference> Host = recomputeCalls(Candidate);
    if (!Host)
      return Host.takeError();
    if (Host->Is != Reference::Status::Known)
      return false;
  }
  Expected<Verdict> V = Judges[Job]->judge(
      Candidate.asSaved(), {CpuSeconds, Wanted.Is, /*TrustsCalls=*/true});
  if (!V)
    return V.takeError();
  noteOthers(Candidate, *V);
  if (!V->find(Wanted.Signature))
    return false;
  if (!AsksHost)
    return true;
  Expected<HostOpinion> Host = confirmOnHost(Candidate);
  if (!Host)
    return Host.takeError();
  return Host->Is == HostOpinion::View::Agrees;
}

} // namespace bpfhunt
