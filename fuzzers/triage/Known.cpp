#include "fuzzers/triage/Known.h"

#include "fuzzers/store/Repro.h"
#include "fuzzers/store/Store.h"
#include "fuzzers/triage/Triage.h"
#include "harness/case/Load.h"
#include "harness/support/Files.h"
#include "harness/support/Text.h"
#include "harness/toolchain/InlineHeaders.h"
#include "reducers/blame/Blame.h"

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

/// The finding of today's verdict that is the earlier one, or null.
static const Finding *successorOf(const Finding &Earlier, const Verdict &V) {
  const Finding *Found = V.find(Earlier.Signature);
  for (const Finding &F : V.Findings) {
    if (F.Signature == Earlier.Signature && F.Cause == Earlier.Cause)
      return &F;
    // Frames move between builds, and a crash may become a fatal error.
    if (!Found && isCompileFailure(Earlier.Is) && isCompileFailure(F.Is))
      Found = &F;
  }
  // Wording changes between releases of bpfhunt. A reduced case seldom shows
  // two defects of one kind.
  for (const Finding &F : V.Findings)
    if (!Found && F.Is == Earlier.Is)
      Found = &F;
  return Found;
}

static Expected<StoredFinding> stillFailing(Judge &J, const KnownCase &K,
                                            const Finding &Today,
                                            const Verdict &V) {
  // Headers beside the case do not come along into the store.
  Case Stored = K.Input;
  if (StringRef(Stored.Source).contains("include \""))
    if (Error E = withHeadersInlined(J.compiler(), K.Input).moveInto(Stored))
      return E;
  StoredFinding F = recordOf({Today, Stored}, J.toolchain(), V.Output);
  if (Error E = blame(J, K.Input, Today).moveInto(F.What.Cause))
    return E;
  F.Carried = true;
  F.State = Status::Known;
  F.SeenAs = {Triage::keyOf(Today, K.Input)};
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
  // A case that this release cannot read proves nothing, and nor does one pass
  // of a flaky case. A clean diagnostic for C that used to crash is a fix.
  bool Unjudged = V.Refusal == Outcome::Invalid &&
                  (F.Lang != Language::C || !isCompileFailure(F.What.Is) ||
                   StringRef(V.Reason).contains("file not found"));
  if (F.State != Status::Flaky)
    F.State =
        Unjudged && F.State != Status::Fixed ? Status::Known : Status::Fixed;
  return F;
}

static Expected<StoredFinding> replayEarlier(Judge &J, const KnownCase &K,
                                             const Verdict &V) {
  const Finding *Today = successorOf(K.Earlier->What, V);
  if (!Today)
    return notFailing(J.toolchain(), K, V);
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
    if (Error E =
            replayEarlier(J, K, R.Today).moveInto(R.Findings.emplace_back()))
      return E;
    return R;
  }
  for (const Finding &F : R.Today.Findings)
    if (Error E =
            stillFailing(J, K, F, R.Today).moveInto(R.Findings.emplace_back()))
      return E;
  return R;
}

} // namespace bpfhunt
