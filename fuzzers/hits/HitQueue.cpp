#include "fuzzers/hits/HitQueue.h"

#include "harness/readers/input/FileContent.h"
#include "triage/baseline/Origin.h"
#include "triage/blame/Blame.h"

namespace bpfhunt {

/// Bounds the memory that waiting hits take.
static constexpr size_t MaxWaiting = 256;

/// One regression may show in endless ways, and these are enough to tell by.
static constexpr size_t MaxSymptoms = 24;

/// No old defect stands in for a regression that looks like it.
static std::string markedSignature(const Finding &F) {
  return (!F.IsRegression       ? ""
          : F.IsBesideOldDefect ? "beside an old defect | "
                                : "regression | ") +
         F.signature();
}

std::string HitQueue::keyOf(const Finding &F, const Case &C) {
  std::string Key = markedSignature(F);
  if (F.cause() != F.signature())
    Key += " | " + F.Cause;
  else if (!F.Mend.Fault.empty())
    Key += " | " + F.Mend.Fault;
  // Other passes and patterns run in these modes. A common defect in one must
  // not hide a rare one with the same symptom in another.
  CompileOptions Options = C.options();
  if (F.Kind == FindingKind::WrongCode && Options.Level == "0")
    Key += " | -O0";
  if (F.Kind == FindingKind::WrongCode &&
      (Options.Cpu == 1 || Options.Cpu == 2))
    Key += " | before v3";
  return jsonText(Key);
}

/// Which hit of a key to look at after number \p Hits.
static uint64_t nextLook(const Finding &F, uint64_t Hits) {
  // With no cause from the oracle, a signature for bad code is very coarse.
  if (F.Cause.empty() && F.Mend.Fault.empty() && !isCompileFailure(F.Kind))
    return Hits + 1 + Hits / 4;
  // One wrong instruction or one crash has more possible culprits than one
  // wrong record.
  return Hits *
         (F.Kind == FindingKind::WrongCode || F.Kind == FindingKind::Crash ? 2
                                                                           : 8);
}

/// Whether its symptom may have several causes, which can be told apart without
/// a reduction.
static bool isWorthSifting(const Hit &H) {
  const Finding &F = H.What;
  return !H.Features.empty() && !F.IsRegression &&
         ((F.Kind == FindingKind::WrongCode && F.Cause.empty()) ||
          (F.Kind == FindingKind::Crash && !F.Site.OverflowsStack));
}

HitQueue::HitQueue(Store &Findings, std::string RunId,
                   const Capabilities &Supported, Announce OnNews)
    : RunId(std::move(RunId)), Supported(Supported), OnNews(std::move(OnNews)),
      Findings(Findings) {
  for (const auto &[Name, F] : Findings.findings())
    resume(Name, F);
}

void HitQueue::resume(const std::string &Name, const StoredFinding &F) {
  if (F.State == Status::Fixed || !F.Reason.empty())
    return;
  Signatures.insert(markedSignature(F.What));
  for (const std::string &Key : F.SeenAs)
    Buckets.try_emplace(Key, Bucket{.Hits = 1, .NextLook = 4, .Name = Name});
  if (F.IsReduced)
    return;
  std::optional<Case> Input =
      llvm::expectedToOptional(parseCase(decodeText(F.Original), F.Lang));
  if (!Input)
    return;
  Hit H{F.What, *Input, nullptr, F.Choices, F.Depth, F.FirstSeenCpuSeconds};
  if (H.What.Cause == H.What.signature())
    H.What.Cause.clear();
  // Another release of bpfhunt may make another case of the same choices.
  for (const Family *From : allFamilies()) {
    if (From->Name != F.Family)
      continue;
    Choices Source = Choices::replay(F.Choices);
    if (auto Made = llvm::expectedToOptional(From->Generate(Source, Supported));
        Made && Made->Input.text() == F.Original)
      H.From = From;
  }
  Queues[Novelty::NewSignature].push_back({H, keyOf(H.What, H.Input), Name});
}

void HitQueue::count(const std::string &Key, Bucket &B) {
  if (Findings.findings().count(B.Name))
    Findings.addHits(B.Name, RunId, Key, std::exchange(B.Uncounted, 0));
}

/// Counts the hits of \p Key towards the live finding that is the same defect,
/// if there is one. Lock is held.
bool HitQueue::fileUnder(const Finding &Blamed, const std::string &Key) {
  auto Found = Findings.findings().find(Findings.nameFor({Blamed}));
  if (Found == Findings.findings().end() ||
      Found->second.State == Status::Fixed)
    return false;
  Buckets[Key].Name = Found->first;
  count(Key, Buckets[Key]);
  return true;
}

/// Files \p H, which has its origin, under the regression of that origin if one
/// is stored. A hit that looks unlike the others there is kept beside them.
Expected<bool> HitQueue::joinsRegression(Judge &J, Hit H,
                                         const std::string &Key) {
  std::unique_lock Guard(Lock);
  auto Group = Findings.findings().find(Findings.nameFor({H.What}));
  if (Group == Findings.findings().end())
    return false;
  std::string Name = Group->first;
  if (!Group->second.hasSymptom(H.What) &&
      Group->second.Symptoms.size() < MaxSymptoms) {
    Guard.unlock();
    Expected<std::optional<StoredFinding>> Record = confirmHit(J, H);
    if (!Record || !*Record)
      return Record ? Expected<bool>(false) : Record.takeError();
    Guard.lock();
    StoredFinding Wider = Findings.findings().at(Name);
    Wider.Symptoms[H.What.signature()] = {(*Record)->What, H.Input.Lang,
                                          H.Input.text()};
    Wider.State = std::min(Wider.State, (*Record)->State);
    if (Error E = Findings.replace(Wider))
      return E;
  }
  return fileUnder(H.What, Key);
}

/// Reduction does not change why a compile fails, and only sharpens the cause
/// of wrong code. Such a hit can be filed under a stored finding as it is.
Expected<bool> HitQueue::isStored(Judge &J, const Hit &H,
                                  const std::string &Key) {
  if (H.What.IsRegression) {
    Hit Located = H;
    if (Error E = originOf(J, H.Input).moveInto(Located.What.Origin))
      return E;
    if (!Located.What.Origin.empty())
      return joinsRegression(J, std::move(Located), Key);
  }
  bool IsInCode =
      H.What.Kind == FindingKind::WrongCode || H.What.Kind == FindingKind::Load;
  if (!isCompileFailure(H.What.Kind) && !IsInCode)
    return false;
  auto IsFiledBy = [&](auto *Blame) -> Expected<bool> {
    Finding Blamed = H.What;
    if (Error E = Blame(J, H.Input, H.What).moveInto(Blamed.Cause))
      return E;
    std::lock_guard Guard(Lock);
    return fileUnder(Blamed, Key);
  };
  if (IsInCode)
    return IsFiledBy(blame);
  if (Expected<bool> Filed = IsFiledBy(blameQuickly); !Filed || *Filed)
    return Filed;
  // The first hit of a failure is reduced anyway. Several causes may share its
  // signature, so a later one is blamed in full.
  std::unique_lock Guard(Lock);
  if (Buckets[Key].Hits == 1)
    return false;
  Guard.unlock();
  return IsFiledBy(blame);
}

Error HitQueue::keepUnreduced(Judge &J, Job Work, Tally &Count) {
  Expected<bool> Stored = isStored(J, Work.Subject, Work.Key);
  if (!Stored || *Stored)
    return Stored.takeError();
  Expected<std::optional<StoredFinding>> Record =
      confirmHit(J, Work.Subject, /*IsProvisional=*/true);
  if (!Record)
    return Record.takeError();

  std::lock_guard Guard(Lock);
  if (!*Record) {
    // The next hit that is looked at gets the same chance.
    Signatures.erase(markedSignature(Work.Subject.What));
    Bucket &B = Buckets[Work.Key];
    B.Uncounted -= B.Uncounted > 0;
    ++Count.Unconfirmed[Work.Key];
    return Error::success();
  }
  Work.WasBlamed = Work.Subject.What.Kind == FindingKind::WrongCode &&
                   !Work.Subject.What.IsRegression;
  (*Record)->IsReduced = false;
  (*Record)->Hits[RunId] = std::exchange(Buckets[Work.Key].Uncounted, 0);
  (*Record)->SeenAs = {Work.Key};
  Buckets[Work.Key].Name = Work.Placeholder = (*Record)->name();
  Queues[Novelty::NewSignature].push_back(std::move(Work));
  return Findings.add(std::move(**Record)).takeError();
}

/// Lock is held.
Novelty HitQueue::promiseOf(const Job &Work, bool IsFirst) {
  const Finding &What = Work.Subject.What;
  if (Buckets[Work.Key].IsOld && !What.IsRegression)
    return Novelty::Repeat;
  // What the oracle puts down to a stored cause seldom reduces to another.
  if (IsFirst && !What.Cause.empty() && fileUnder(What, Work.Key))
    IsFirst = false;
  // Time may run out first, and wrong code is the worst to lose.
  return IsFirst ||
                 (What.Kind == FindingKind::WrongCode && !What.IsRegression &&
                  !Needs.explains(Work.Key, Work.Subject))
             ? Novelty::NewKey
             : Novelty::Repeat;
}

/// A second look at a hit that is counted towards a finding is not owed. Lock
/// is held.
bool HitQueue::isOwed(const Job &Work, Novelty Promise) {
  return Promise != Novelty::Repeat || Work.Subject.What.IsRegression ||
         Buckets[Work.Key].Name.empty();
}

/// Lock is held.
void HitQueue::enqueue(Job Work, Novelty Promise, Tally &Count) {
  bool IsWrongCode = Work.Subject.What.Kind == FindingKind::WrongCode;
  std::deque<Job> &Queue = Queues[Promise];
  auto Place =
      !IsWrongCode ? Queue.end() : llvm::find_if(Queue, [](const Job &Other) {
        return Other.Subject.What.Kind != FindingKind::WrongCode;
      });
  Queue.insert(Place, std::move(Work));
  if (Queue.size() > MaxWaiting) {
    if (isOwed(Queue.back(), Promise))
      ++Count.Unexamined[Queue.back().Key];
    Queue.pop_back();
  }
}

Expected<bool> HitQueue::report(Judge &J, Hit H, Tally &Count) {
  std::string Key = keyOf(H.What, H.Input);
  std::unique_lock Guard(Lock);
  Bucket &B = Buckets[Key];
  bool Seen = B.Hits++;
  ++B.Uncounted;
  count(Key, B);
  bool IsDue = B.Hits >= B.NextLook ||
               (H.What.IsRegression && B.Name.empty() && !B.IsOld &&
                !Signatures.count(markedSignature(H.What)));
  if (IsDue)
    B.NextLook = nextLook(H.What, B.Hits);

  // A message leaves little room for a second defect, but a frame does.
  bool IsCoarse = !isCompileFailure(H.What.Kind) ||
                  (H.What.Kind == FindingKind::Crash && !H.What.IsRegression &&
                   !H.What.Site.OverflowsStack);
  // Until its first hit is reduced, no cause is there to compare another with.
  bool IsSettled = Findings.findings().count(B.Name) &&
                   Findings.findings().at(B.Name).IsReduced;
  Job Work{std::move(H), Key};
  if (IsDue && Signatures.insert(markedSignature(Work.Subject.What)).second) {
    Guard.unlock();
    if (Error E = keepUnreduced(J, std::move(Work), Count))
      return E;
  } else if (IsDue &&
             (IsCoarse || (B.Name.empty() &&
                           (!B.IsOld || Work.Subject.What.IsRegression)))) {
    Novelty Promise = promiseOf(Work, /*IsFirst=*/B.Name.empty() && !Seen);
    enqueue(std::move(Work), Promise, Count);
  } else if (Work.Subject.What.IsRegression && (IsCoarse || B.IsOld)) {
    enqueue(std::move(Work), Novelty::Backlog, Count);
  } else if (isWorthSifting(Work.Subject) && !B.IsOld && IsSettled &&
             !Needs.explains(Key, Work.Subject)) {
    Unexplained.push_back(std::move(Work));
    if (Unexplained.size() > MaxWaiting)
      Unexplained.pop_front();
  }
  return Seen;
}

void HitQueue::noteShared(const Finding &F, const Case &C) {
  std::lock_guard Guard(Lock);
  Signatures.insert(F.signature());
  Buckets[keyOf(F, C)].IsOld = true;
}

void HitQueue::countUnexamined(Tally &Count) {
  std::lock_guard Guard(Lock);
  Counts Waiting;
  for (const auto &[Promise, Queue] : Queues)
    for (const Job &Work : Queue)
      Waiting[Work.Key] += Work.Placeholder.empty() && isOwed(Work, Promise);
  for (const auto &[Key, B] : Buckets)
    if (uint64_t Left = std::max(Waiting[Key], B.IsOld ? 0 : B.Uncounted))
      Count.Unexamined[Key] += Left;
}

Error HitQueue::addKnown(StoredFinding F) {
  std::lock_guard Guard(Lock);
  resume(Findings.nameFor(F), F);
  return Findings.add(std::move(F)).takeError();
}

size_t HitQueue::waiting(Novelty Least) {
  std::lock_guard Guard(Lock);
  size_t Total = 0;
  for (const auto &[Promise, Queue] : Queues)
    Total += Promise <= Least ? Queue.size() : 0;
  return Total;
}

/// The bucket of \p Work has the finding that it came down to. Lock is held.
void HitQueue::learnNeeds(const Job &Work) {
  if (!isWorthSifting(Work.Subject))
    return;
  Needs.learn(Work.Key, Work.Subject, Buckets[Work.Key].Name);
  std::erase_if(Unexplained, [&](const Job &Other) {
    return Needs.explains(Other.Key, Other.Subject);
  });
}

bool HitQueue::hasUnexplained() {
  std::lock_guard Guard(Lock);
  return !Unexplained.empty();
}

Error HitQueue::siftNext(Judge &J, Tally &Count) {
  std::unique_lock Guard(Lock);
  if (Unexplained.empty())
    return Error::success();
  auto Next = llvm::find_if(Unexplained, [](const Job &Work) {
    return Work.Subject.What.Kind == FindingKind::WrongCode;
  });
  Next = Next == Unexplained.end() ? Unexplained.begin() : Next;
  Job Work = std::move(*Next);
  Unexplained.erase(Next);
  Guard.unlock();

  Expected<bool> Stored = isStored(J, Work.Subject, Work.Key);
  if (!Stored)
    return Stored.takeError();
  Guard.lock();
  if (*Stored)
    learnNeeds(Work);
  else
    enqueue(std::move(Work), Novelty::NewKey, Count);
  return Error::success();
}

/// With no record in \p Result, the bucket says where the hits belong, if
/// anywhere.
Error HitQueue::keep(const Job &Work, ReducedHit Result, Tally &Count) {
  std::lock_guard Guard(Lock);
  Bucket &B = Buckets[Work.Key];
  if (Result.IsOld && Work.Subject.What.IsRegression)
    ++Count.Dismissed[Tally::keyOf(Work.Subject.What)];
  if (Result.Record) {
    B.Name = Findings.nameFor(*Result.Record);
    Expected<bool> News = Findings.add(std::move(*Result.Record));
    if (!News)
      return News.takeError();
    if (*News)
      OnNews(Findings.findings().at(B.Name));
  }
  if (B.Name.empty() || B.Name == Work.Placeholder) {
    B.IsOld |= Result.IsOld;
    if (!Result.IsOld)
      ++Count.Unconfirmed[Work.Key];
    B.Name.clear();
  }
  learnNeeds(Work);
  if (auto Old = Findings.findings().find(Work.Placeholder);
      Old != Findings.findings().end())
    B.Uncounted += Old->second.hits();
  // A sample that turns out to be another defect is that one's first hit.
  if (!B.Name.empty() && !B.Uncounted && !Findings.findings().at(B.Name).hits())
    B.Uncounted = 1;
  if (B.Name.empty() && B.Uncounted)
    --B.Uncounted;
  count(Work.Key, B);
  return Findings.remove(Work.Placeholder, B.Name);
}

Error HitQueue::reduceNext(Judge &J, Novelty Least, double Seconds,
                           Tally &Count, double StallSeconds) {
  std::unique_lock Guard(Lock);
  auto Best = llvm::find_if(Queues, [&](const auto &Entry) {
    return Entry.first <= Least && !Entry.second.empty();
  });
  if (Best == Queues.end())
    return Error::success();
  Job Work = std::move(Best->second.front());
  Best->second.pop_front();
  Guard.unlock();

  Expected<bool> Stored =
      Work.WasBlamed ? false : isStored(J, Work.Subject, Work.Key);
  if (!Stored)
    return Stored.takeError();
  ReducedHit Result;
  std::vector<Hit> Others;
  if (!*Stored)
    if (Error E =
            reduceHit(J, Work.Subject, {Supported, Seconds, StallSeconds},
                      [&](Hit Other) { Others.push_back(std::move(Other)); })
                .moveInto(Result))
      return E;
  if (Error E = keep(Work, std::move(Result), Count))
    return E;
  for (Hit &Other : Others)
    if (Error E = report(J, std::move(Other), Count).takeError())
      return E;
  return Error::success();
}

size_t HitQueue::findings() {
  std::lock_guard Guard(Lock);
  return llvm::count_if(Findings.findings(), [](const auto &Entry) {
    return Entry.second.State != Status::Fixed;
  });
}

Error HitQueue::save(const RunRecord &Record) {
  std::lock_guard Guard(Lock);
  Findings.summary().add(Record);
  return Findings.save();
}

} // namespace bpfhunt
