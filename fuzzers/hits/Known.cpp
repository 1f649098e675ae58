#include "fuzzers/hits/Known.h"

#include "fuzzers/hits/HitQueue.h"
#include "fuzzers/store/Repro.h"
#include "fuzzers/store/Store.h"
#include "harness/artifacts/SelfContained.h"
#include "harness/readers/input/Load.h"
#include "harness/support/Files.h"
#include "harness/support/Text.h"
#include "triage/Identity.h"
#include "triage/blame/Blame.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace bpfhunt {

namespace fs = llvm::sys::fs;

static Error addEarlier(StringRef Path, StoredFinding F,
                        std::vector<KnownCase> &Known) {
  Expected<Case> Input = parseCase(F.Reduced, F.Lang);
  if (!Input)
    return makeError(Path + ": " + F.name() + ": " +
                     toString(Input.takeError()));
  Known.push_back({Path.str(), std::move(*Input), std::move(F)});
  return Error::success();
}

static Error collect(StringRef Path, std::vector<KnownCase> &Known) {
  if (!fs::is_directory(Path))
    return loadCase(Path).moveInto(Known.emplace_back(Path.str()).Input);
  if (fs::exists(joinPath(Path, "finding.json"))) {
    Expected<StoredFinding> F = readFinding(Path);
    return F ? addEarlier(Path, std::move(*F), Known) : F.takeError();
  }
  if (isRunFolder(Path)) {
    Expected<RunFolder> Run = readRunFolder(Path);
    if (!Run)
      return Run.takeError();
    for (StoredFinding &F : Run->Findings)
      if (Error E = addEarlier(Path, std::move(F), Known))
        return E;
    return Error::success();
  }
  Expected<std::vector<std::string>> Entries = listFolder(Path);
  if (!Entries)
    return Entries.takeError();
  for (StringRef Entry : *Entries)
    if (!llvm::sys::path::filename(Entry).starts_with(".") &&
        !Entry.ends_with(".h") &&
        (fs::is_directory(Entry) || languageOf(Entry)))
      if (Error E = collect(Entry, Known))
        return E;
  return Error::success();
}

Expected<std::vector<KnownCase>> loadKnown(StringRef Path) {
  std::vector<KnownCase> Known;
  if (Error E = collect(Path, Known))
    return E;
  return Known;
}

/// The text of the comment lines that start with \p Label.
static std::string annotation(const Case &C, StringRef Label) {
  std::string Text;
  for (StringRef Line : splitLines(C.Source))
    if (Line.consume_front(commentOf(C.Lang)) &&
        (Line = Line.ltrim()).consume_front(Label))
      Text += (Text.empty() ? "" : " ") + Line.trim().str();
  return Text;
}

static Expected<StoredFinding> stillFailing(Judge &J, const KnownCase &K,
                                            const Finding &Today,
                                            const Verdict &V) {
  // Headers beside the case do not come along into the store.
  Case Stored = K.Input;
  if (!K.Earlier)
    if (Error E = selfContained(J.compiler(), K.Input).moveInto(Stored))
      return E;
  StoredFinding F = recordOf({Today, Stored}, J.toolchain(), V.Output);
  if (Error E = blame(J, K.Input, Today).moveInto(F.What.Cause))
    return E;
  F.Carried = true;
  F.State = Status::Known;
  F.SeenAs = {HitQueue::keyOf(Today, K.Input)};
  F.Note = annotation(K.Input, "NOTE:");
  F.Link = annotation(K.Input, "LINK:");
  if (const std::optional<StoredFinding> &Earlier = K.Earlier) {
    if (Earlier->State == Status::Fixed)
      F.State = Status::BackAgain;
    F.Original = Earlier->Original;
    F.Family = Earlier->Family;
    F.Choices = Earlier->Choices;
    F.Depth = Earlier->Depth;
    F.Shown.Releases = Earlier->Shown.Releases;
    F.Note = Earlier->Note;
    F.Link = Earlier->Link;
  }
  return F;
}

static StoredFinding notFailing(const Toolchain &T, const KnownCase &K,
                                const Verdict &V) {
  StoredFinding F = *K.Earlier;
  F.Carried = F.IsReduced = true;
  F.Shown = {.Releases = F.Shown.Releases};
  F.Hits.clear();
  F.SeenAs.clear();
  F.FirstSeenCpuSeconds = 0;
  F.Repro = reproScript(T, K.Input, F.What);
  F.Reason = V.gapFor(F.What.Kind);
  if (const Finding *Other = V.find(F.What.Kind); Other && F.Reason.empty())
    F.Reason = "its oracle fails for another reason: " + Other->signature();
  // One pass of a flaky case proves nothing.
  if (F.State != Status::Flaky && F.State != Status::Fixed)
    F.State = F.Reason.empty() ? Status::Fixed : Status::Known;
  return F;
}

static Expected<StoredFinding> failingAgain(Judge &J, const KnownCase &K,
                                            const Finding *Today,
                                            const Verdict &V) {
  Expected<StoredFinding> F = stillFailing(J, K, *Today, V);
  // An alarm needs the stock compiler's word, and so does calling a case
  // steady.
  if (!F ||
      (K.Earlier->State != Status::Fixed && K.Earlier->State != Status::Flaky))
    return F;
  Expected<std::optional<StoredFinding>> Confirmed =
      confirmHit(J, {*Today, K.Input});
  if (!Confirmed)
    return Confirmed.takeError();
  if (!*Confirmed || (*Confirmed)->State == Status::Flaky)
    F->State = Status::Flaky;
  return F;
}

Expected<Replay> replay(Judge &J, const KnownCase &K) {
  Replay R;
  if (Error E =
          J.judge(K.Input, {.CpuSeconds = SearchSeconds}).moveInto(R.Today))
    return E;
  if (K.Earlier) {
    const Finding &Earlier = K.Earlier->What;
    // A compile that is only slow must not hide anything.
    if (R.Today.find(FindingKind::Hang) && Earlier.Kind != FindingKind::Hang)
      if (Error E = J.judge(K.Input).moveInto(R.Today))
        return E;
    if (const Finding *Today = counterpartOf(Earlier, R.Today)) {
      if (Error E = failingAgain(J, K, Today, R.Today)
                        .moveInto(R.Findings.emplace_back()))
        return E;
    } else {
      R.Findings = {notFailing(J.toolchain(), K, R.Today)};
      R.Others = R.Today.Findings;
    }
    return R;
  }
  for (const Finding &F : R.Today.Findings)
    if (Error E =
            stillFailing(J, K, F, R.Today).moveInto(R.Findings.emplace_back()))
      return E;
  return R;
}

} // namespace bpfhunt
