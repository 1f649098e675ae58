#include "triage/baseline/OldFailure.h"

#include "reducers/reduce/Source.h"

namespace bpfhunt {

Expected<Verdict> judgeApartFromOldFailure(Judge &J, Case &C) {
  Expected<Verdict> V = J.judge(C);
  if (!V || !V->Against || !V->Against->FailsOtherwise)
    return V;
  for (const Finding &F : V->Against->Shared) {
    // Each candidate would take the whole limit.
    if (F.Kind == FindingKind::Hang || F.Kind == FindingKind::Memory)
      continue;
    Expected<Case> Part = withoutUnusedDefinitions(
        C, [&](Case &Less, unsigned) -> Expected<bool> {
          Expected<Verdict> Alone =
              J.alone().judge(Less, {.Only = F.Kind, .TrustsCalls = true});
          return Alone ? Expected<bool>(Alone->find(F.signature()) != nullptr)
                       : Alone.takeError();
        });
    if (!Part)
      return Part.takeError();
    Expected<Verdict> Apart = J.judge(*Part);
    if (!Apart || Apart->find(F.signature())) {
      C = std::move(*Part);
      return Apart;
    }
  }
  return V;
}

} // namespace bpfhunt
