#include "triage/export/BugFacts.h"

#include "harness/machines/kernel/Guest.h"
#include "triage/Title.h"
#include "triage/baseline/LoadComparison.h"
#include "triage/baseline/Origin.h"
#include "triage/blame/Blame.h"
#include "triage/blame/Needs.h"
#include "triage/export/Form.h"
#include "triage/export/PassChange.h"

namespace bpfhunt {

/// One defect may be a crash on one release and wrong output on the next. What
/// the faulty compiler shows too is another defect, and is left out.
static Error findOtherFaces(const ReleaseMatrix &Matrix, const Verdict &Own,
                            BugFacts &Facts) {
  for (auto [J, Release] : llvm::zip(Matrix.judges(), Facts.Releases)) {
    std::string &Title = Facts.Instead.emplace_back();
    if ((Release.Kind != Standing::Good && Release.Kind != Standing::Other) ||
        Release.Note.empty())
      continue;
    Expected<Verdict> V = J->judge(standingAlone(Facts.Input, Facts.What),
                                   {.CpuSeconds = trialSecondsFor(Facts.What)});
    if (!V)
      return V.takeError();
    for (const Finding &Other : llvm::reverse(V->Findings))
      if (!Own.find(Other.signature()))
        Title = titleOf(Other);
    if (Title.empty() && Release.Kind == Standing::Good)
      Release.Note.clear();
  }
  return Error::success();
}

/// Reduction may leave a case that an older release gets right by chance.
static Error tryUnreduced(const ReleaseMatrix &Matrix, const Case &Unreduced,
                          BugFacts &Facts) {
  for (auto [J, Release] : llvm::zip(Matrix.judges(), Facts.Releases)) {
    if (Release.Kind != Standing::Good)
      continue;
    Expected<ReleaseVerdict> V =
        judgeRelease(*J, Unreduced, Facts.What, trialSecondsFor(Facts.What));
    if (!V)
      return V.takeError();
    if (V->Kind == Standing::Bad)
      Facts.BadUnreduced.push_back(*V);
  }
  return Error::success();
}

static Case asReadersFile(const Case &C) {
  std::string Body = C.body();
  size_t Start = Body.rfind('\n', Body.find_first_not_of(" \t\n")) + 1;
  Case Plain = C.withSource(Body.substr(Start));
  Plain.FileName = ("test" + extensionOf(C.Lang)).str();
  return Plain;
}

Expected<BugFacts> gatherFacts(Judge &J, const Case &Given, const Finding &F,
                               const Case &Unreduced) {
  BugFacts Facts{.On = J.toolchain(), .Input = asReadersFile(Given), .What = F};
  Case &C = Facts.Input;
  Finding &What = Facts.What;
  // The detail has to count lines as the reader's file does.
  Expected<Verdict> Own = J.judge(C, {.CpuSeconds = trialSecondsFor(F)});
  if (!Own)
    return Own.takeError();
  if (const Finding *Again = Own->find(F.signature()))
    What = *Again;
  else
    C = Given;

  if (F.Kind == FindingKind::Load && !selectedKernel().empty())
    Facts.Kernel = Guest::ofThisThread().release();

  std::vector<Toolchain> Builds{Facts.On};
  if (J.baseline())
    Builds.insert(Builds.begin(),
                  Facts.Baseline.emplace(J.baseline()->toolchain()));
  Expected<ReleaseMatrix> Matrix = ReleaseMatrix::create(Builds);
  if (!Matrix)
    return Matrix.takeError();
  if (Error E = originOf(J, C).moveInto(What.Origin))
    return E;
  if (Error E =
          Matrix->judge(C, What, trialSecondsFor(F)).moveInto(Facts.Releases))
    return E;
  if (Error E = Unreduced.Source == Given.Source
                    ? Error::success()
                    : tryUnreduced(*Matrix, Unreduced, Facts))
    return E;
  if (Error E = findOtherFaces(*Matrix, *Own, Facts))
    return E;
  if (Error E =
          blameInParts(J, C, Finding(What), What.Blamed).moveInto(What.Cause))
    return E;
  if (isPatchedByChance(What))
    What.Mend = {};
  if (Error E = locate(F.IsLoss ? J : J.alone(), C, What).moveInto(Facts.Where))
    return E;
  if (Error E =
          changeByPass(J.compiler(), Facts.Where).moveInto(Facts.PassChange))
    return E;
  if (Error E = verifiersComplaint(J, C, What).moveInto(Facts.Complaint))
    return E;
  if (Error E = writeRegressionTest(J, *Matrix, Facts.Releases, C, What)
                    .moveInto(Facts.Test))
    return E;
  if (F.Kind == FindingKind::Btf && !F.InFrontEnd && !F.IsLoss &&
      Facts.Test.Input.Lang == Language::C)
    Facts.Where = {.In = Stage::FrontEnd,
                   .Flags = Facts.Where.Flags,
                   .Suspect = "clang's debug info, or the optimizer; the code "
                              "generator alone does not account for it"};
  if (Error E = reproducerOf(J.alone(), C, What).moveInto(Facts.Steps))
    return E;
  return Facts;
}

} // namespace bpfhunt
