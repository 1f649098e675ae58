#include "fuzzers/hits/Known.h"

#include "fuzzers/hits/Examination.h"
#include "fuzzers/hits/HitQueue.h"
#include "fuzzers/store/Repro.h"
#include "fuzzers/store/Store.h"
#include "harness/readers/input/Load.h"
#include "harness/support/Files.h"
#include "triage/Identity.h"
#include "triage/baseline/Losses.h"
#include "triage/baseline/Origin.h"
#include "triage/rank/CorpusIndex.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace bpfhunt {

namespace fs = llvm::sys::fs;

static Error addEarlier(StringRef Path, StoredFinding F,
                        std::vector<KnownCase> &Known) {
  Expected<Case> Input = parseCase(decodeText(F.Reduced), F.Lang);
  if (!Input && !F.Original.empty()) {
    consumeError(Input.takeError());
    Input = parseCase(decodeText(F.Original), F.Lang);
  }
  if (!Input)
    return makeError(Path + ": " + F.name() + ": " +
                     toString(Input.takeError()));
  // A stored case may lack the ORACLES line that its finding needs.
  Input->askFor(F.What.OptionalOracle);
  if (F.IsIntermittent)
    F.State = Status::Flaky;
  Known.push_back({Path.str(), std::move(*Input), std::move(F)});
  return Error::success();
}

static void warnIfLeftOut(Error E) {
  if (E)
    llvm::errs() << "bpfhunt: warning: a known case is left out: "
                 << toString(std::move(E)) << "\n";
}

static Error collect(StringRef Path, KnownCases &All) {
  std::vector<KnownCase> &Known = All.Cases;
  if (!fs::is_directory(Path)) {
    Expected<Case> Input = loadCase(Path);
    if (Input && Input->Object)
      return makeError(Path +
                       ": an object cannot be replayed; give its source");
    if (Input)
      Known.push_back({Path.str(), std::move(*Input)});
    return Input.takeError();
  }
  if (fs::exists(joinPath(Path, "finding.json"))) {
    Expected<StoredFinding> F = readFinding(Path);
    return F ? addEarlier(Path, std::move(*F), Known) : F.takeError();
  }
  if (isRunFolder(Path)) {
    Expected<RunFolder> Run = readRunFolder(Path);
    if (!Run)
      return Run.takeError();
    llvm::append_range(All.Unreadable, Run->Unreadable);
    for (const RunRecord &One : Run->Totals.Runs)
      for (const std::string &File :
           llvm::concat<const std::string>(One.PassingCases, One.StillPassing))
        All.Passing.insert(File);
    for (StoredFinding &F : Run->Findings)
      if (Error E = addEarlier(Path, F, Known)) {
        All.Unreadable.push_back(F.ReadFrom.Folder);
        warnIfLeftOut(std::move(E));
      }
    return Error::success();
  }
  Expected<std::vector<std::string>> Entries = listFolder(Path);
  if (!Entries)
    return Entries.takeError();
  for (StringRef Entry : *Entries)
    if (!llvm::sys::path::filename(Entry).starts_with(".") &&
        !Entry.ends_with(".h") &&
        (fs::is_directory(Entry) || languageOf(Entry)))
      warnIfLeftOut(collect(Entry, All));
  return Error::success();
}

Expected<KnownCases> loadKnown(ArrayRef<std::string> Paths) {
  KnownCases Known;
  for (StringRef Path : Paths) {
    size_t Before = Known.Cases.size();
    if (Error E = collect(Path, Known))
      return E;
    if (Known.Cases.size() == Before &&
        !fs::exists(joinPath(Path, "summary.json")))
      llvm::errs() << "bpfhunt: warning: '" << Path
                   << "' holds no case, so it makes nothing known\n";
  }
  for (KnownCase &K : Known.Cases)
    K.PassedBefore = Known.Passing.count(K.Path);
  return Known;
}

static StoredFinding stillFailing(Judge &J, const KnownCase &K,
                                  const Finding &Today,
                                  const Examination &Done) {
  // Headers beside the case do not come along into the store.
  StoredFinding F = recordOf({Today, K.Earlier ? K.Input : Done.SelfContained},
                             J, Done.Result.Output);
  if (!Today.IsLoss)
    F.What.Cause = Done.Causes.at(Today.signature());
  F.Carried = true;
  F.State = Status::Known;
  F.SeenAs = {HitQueue::keyOf(Today, K.Input)};
  F.Users = annotationsOf(K.Input);
  if (const std::optional<StoredFinding> &Earlier = K.Earlier) {
    if (Earlier->State == Status::Fixed)
      F.State = Status::BackAgain;
    if (F.What.Cause == Earlier->What.Cause)
      F.What.Blamed = Earlier->What.Blamed;
    F.Original = Earlier->Original;
    F.Family = Earlier->Family;
    F.Choices = Earlier->Choices;
    F.Depth = Earlier->Depth;
    F.Shown.Releases = Earlier->Shown.Releases;
    F.Shown.Exposed = Earlier->Shown.Exposed;
    F.Symptoms = Earlier->Symptoms;
    F.Users = Earlier->Users;
    F.ReadFrom = Earlier->ReadFrom;
  } else if (Done.Result.find(Today.Kind) == &Today) {
    IndexEntry Entry = lookUpInIndex(K.Path, Today.Kind);
    F.Shown.Releases = std::move(Entry.Releases);
    F.Shown.Exposed = std::move(Entry.Exposed);
    if (F.Users.Link.empty())
      F.Users.Link = Entry.Report;
  }
  return F;
}

static StoredFinding notFailing(Judge &J, const KnownCase &K,
                                const Examination &Done) {
  StoredFinding F = *K.Earlier;
  F.Carried = F.IsReduced = true;
  F.Shown = {.Releases = F.Shown.Releases, .Exposed = F.Shown.Exposed};
  F.Hits.clear();
  F.SeenAs.clear();
  F.FirstSeenCpuSeconds = 0;
  F.Repro = reproScript(J, K.Input, F.What);
  F.Reason = Done.gapFor(F.What.Kind);
  if (const Finding *Other = Done.Result.find(F.What.Kind);
      Other && F.Reason.empty())
    F.Reason = "its oracle fails for another reason: " + Other->signature();
  // One pass of a flaky case proves nothing.
  if (F.State != Status::Flaky && F.State != Status::Fixed)
    F.State = F.Reason.empty() ? Status::Fixed : Status::Known;
  // The next regression in the same pass is another one.
  F.What.IsRegression = false;
  F.What.Origin.clear();
  return F;
}

/// An alarm needs the stock compiler's word, and so does calling a case steady.
static Error confirmAgain(Judge &J, const KnownCase &K, StoredFinding &F) {
  if (F.What.IsLoss ||
      (K.Earlier->State != Status::Fixed && K.Earlier->State != Status::Flaky))
    return Error::success();
  Expected<std::optional<StoredFinding>> Confirmed =
      confirmHit(J.alone(), {F.What, K.Input});
  if (Confirmed && (!*Confirmed || (*Confirmed)->State == Status::Flaky))
    F.State = Status::Flaky;
  return Confirmed.takeError();
}

/// What \p Done shows and the baseline, if there is one, gets right.
static Expected<std::vector<Finding>>
regressionsIn(Judge &J, const Case &C, const Examination &Done,
              const ExamineOptions &Options, bool MayBeLoss) {
  if (!J.baseline())
    return std::vector<Finding>();
  Expected<Examination> Then = examine(*J.baseline(), C, Options);
  if (!Then)
    return Then.takeError();
  if (!MayBeLoss && Done.Result.Refusal == Then->Result.Refusal &&
      llvm::all_of(Done.Result.Findings, [&](const Finding &F) {
        return counterpartOf(F, Then->Result);
      }))
    return std::vector<Finding>();
  Expected<Verdict> V = J.judge(C, {.CpuSeconds = SearchSeconds});
  if (!V)
    return V.takeError();
  std::erase_if(V->Findings, [](const Finding &F) { return !F.IsRegression; });
  return std::move(V->Findings);
}

static Error replayEarlier(Judge &J, const KnownCase &K,
                           const Examination &Done, Replay &R) {
  Finding Earlier = K.Earlier->What;
  Earlier.IsRegression = false;
  Earlier.Origin.clear();
  Expected<bool> Lacks =
      Earlier.IsLoss ? stillLacks(J.alone(), K.Input, Earlier, Done.Result)
                     : false;
  if (!Lacks)
    return Lacks.takeError();
  const Finding *Today =
      *Lacks ? &Earlier : counterpartOf(Earlier, Done.Result);
  if (!Today) {
    R.Findings = {notFailing(J, K, Done)};
    if (!J.baseline())
      R.Others = Done.Result.Findings;
    return Error::success();
  }
  StoredFinding &F = R.Findings.emplace_back(stillFailing(J, K, *Today, Done));
  if (Error E = confirmAgain(J, K, F))
    return E;
  // It is a regression still, or again.
  if (std::erase_if(R.Others,
                    [&](const Finding &Other) {
                      return Other.signature() == Today->signature();
                    }) &&
      (K.Earlier->What.IsRegression || F.State == Status::BackAgain)) {
    F.What.IsRegression = true;
    F.SeenAs.clear();
    return originOf(J, K.Input).moveInto(F.What.Origin);
  }
  return Error::success();
}

static Expected<Replay> replayCase(Judge &J, const KnownCase &K) {
  ExamineOptions Options{.UsesCache =
                             !K.Earlier || K.Earlier->State != Status::Flaky};
  Expected<Examination> Done = examine(J.alone(), K.Input, Options);
  // A compile that is only slow must not hide anything.
  if (Done && K.Earlier && Done->Result.find(FindingKind::Hang) &&
      K.Earlier->What.Kind != FindingKind::Hang) {
    Options.IsPatient = true;
    Done = examine(J.alone(), K.Input, Options);
  }
  if (!Done)
    return Done.takeError();
  const Verdict &V = Done->Result;
  // The fix for a crash on a faulty input is to refuse that input.
  bool IsInvalid = V.outcome() == Outcome::Invalid &&
                   llvm::none_of(lookUpInIndex(K.Path, std::nullopt).Releases,
                                 [&](const ReleaseVerdict &R) {
                                   return R.Kind == Standing::Good &&
                                          R.On.Release <= J.toolchain().Release;
                                 });
  Replay R{.Invalid = IsInvalid ? V.Reason : "",
           .Passes = V.Findings.empty() && Done->gapFor(std::nullopt).empty()};
  if (Error E = regressionsIn(J, K.Input, *Done, Options,
                              K.Earlier && K.Earlier->What.IsLoss)
                    .moveInto(R.Others))
    return E;
  if (K.Earlier) {
    if (Error E = replayEarlier(J, K, *Done, R))
      return E;
    return R;
  }
  // A plain case does not say which of its findings it is known for.
  for (const Finding &F : V.Findings)
    if (!Verdict{R.Others}.find(F.signature()))
      R.Findings.push_back(stillFailing(J, K, F, *Done));
  return R;
}

Expected<Replay> replay(Judge &J, const KnownCase &K) {
  Expected<Replay> R = replayCase(J, K);
  if (!R || !K.Earlier)
    return R;
  // A case that was edited may merely have lost the defect. And two regressions
  // may have shared a finding, so one that is left takes its place.
  std::map<std::string, Symptom> Others;
  const StoredFinding &Today = R->Findings[0];
  if (Today.State == Status::Fixed)
    Others = K.Earlier->Symptoms;
  if (K.Earlier->hasEditedCase() &&
      (Today.State == Status::Fixed || !Today.Reason.empty()))
    Others[""] = {K.Earlier->What, K.Earlier->Lang, K.Earlier->Original};
  for (const auto &[Signature, S] : Others) {
    KnownCase Next = K;
    if (llvm::errorToBool(
            parseCase(decodeText(S.Text), S.Lang).moveInto(Next.Input)))
      continue;
    StoredFinding &F = *Next.Earlier;
    F.What = S.What;
    F.Lang = S.Lang;
    F.Original = F.Reduced = S.Text;
    F.Choices.clear();
    F.Symptoms.erase(Signature);
    Expected<Replay> Other = replayCase(J, Next);
    if (!Other)
      return Other;
    if (Other->Findings[0].State != Status::Fixed) {
      R->Findings = std::move(Other->Findings);
      break;
    }
  }
  return R;
}

} // namespace bpfhunt
