#include "triage/baseline/LoadComparison.h"

#include "harness/machines/kernel/Guest.h"
#include "harness/oracles/load/LoadOracle.h"

namespace bpfhunt {

/// What \p Bad fails to load and \p Good loads.
static OracleResult failuresIn(const LoadReport &Bad, const LoadReport &Good) {
  OracleResult Result;
  for (const VerifiedProgram &P : Bad.Programs)
    if (const VerifiedProgram *Other = Good.find(P.Name);
        !P.isAccepted() && Other && Other->isAccepted() && Good.Refusal.empty())
      Result.add(rejectionOf(P));
  if (!Bad.Refusal.empty() && Good.isAccepted())
    Result.add(refusalOf(Bad));
  return Result;
}

/// No build proves a source safe, so the findings claim only the difference.
static OracleResult lostLoads(const LoadReport &Old, const LoadReport &New,
                              Comparison &Against) {
  OracleResult Result = failuresIn(New, Old);
  for (Finding &F : Result.Findings) {
    F.IsLoss = F.IsRegression = true;
    F.Detail.insert(
        0, "it loads when built with the baseline, and not with this build; ");
  }
  llvm::append_range(Against.Mended, failuresIn(Old, New).Findings);
  for (const VerifiedProgram &P : New.Programs)
    if (const VerifiedProgram *Then = Old.find(P.Name);
        !P.isAccepted() && (!Then || !Then->isAccepted())) {
      Against.Shared.push_back(rejectionOf(P));
      Result.skip({"the baseline's program does not load either", P.Name});
    }
  if (!New.Refusal.empty() && !Old.isAccepted())
    Result.skip({"libbpf refuses it, and the baseline's does not load either",
                 New.Refusal.front()});
  return Result;
}

/// Puts \p Result in the place of the load oracle's own.
static void recordAsLoad(OracleResult Result, Verdict &Now) {
  for (OracleReport &R : Now.Oracles)
    if (ArrayRef(R.Kinds) == ArrayRef(FindingKind::Load)) {
      R.Failed = !Result.Findings.empty();
      R.Skipped = Result.Skipped;
    }
  llvm::append_range(Now.Findings, Result.Findings);
}

void compareLoads(Artifacts &Before, Artifacts &After,
                  const JudgeOptions &Options, Verdict &Now) {
  bool IsJudged = After.Input.MustLoad;
  if (selectedKernel().empty() || !Before.object() || !After.object() ||
      (Options.Only && (IsJudged || Options.Only != FindingKind::Load)))
    return;
  auto NewTry = tryToLoad(After, Options);
  auto OldTry = NewTry.index() ? NewTry : tryToLoad(Before, Options);
  if (Skip *Why = std::get_if<Skip>(&OldTry)) {
    if (!NewTry.index())
      Why->Reason.insert(0, "on the baseline, ");
    if (!IsJudged)
      recordAsLoad(*Why, Now);
    return;
  }
  const LoadReport &Old = *std::get<0>(OldTry), &New = *std::get<0>(NewTry);
  for (const VerifiedProgram &P : New.Programs)
    if (const VerifiedProgram *Then = Old.find(P.Name);
        P.isAccepted() && Then && Then->isAccepted())
      Now.Against->Costs.push_back({P.Name, Then->Processed, P.Processed});
  // Without a baseline, the oracle may not have known whom to blame for a
  // refusal.
  if (!IsJudged || (Old.isAccepted() && !Now.find(FindingKind::Load)))
    recordAsLoad(lostLoads(Old, New, *Now.Against), Now);
}

Case standingAlone(Case C, const Finding &F) {
  C.MustLoad |= F.Kind == FindingKind::Load;
  return C;
}

} // namespace bpfhunt
