#include "fuzzers/campaign/Campaign.h"

#include "fuzzers/campaign/OracleShares.h"
#include "fuzzers/guided/Frontier.h"
#include "harness/support/Json.h"
#include "harness/toolchain/process/Interrupt.h"
#include "triage/baseline/BaselineJudge.h"

#include <thread>

namespace bpfhunt {

static constexpr auto Tick = std::chrono::milliseconds(200);
static constexpr double SaveSeconds = 2;
static constexpr size_t MaxMoments = 120;

/// The share of a timed campaign that reduction may take before its last
/// stretch.
static constexpr double ReducingShare = 0.25;
/// The share that may go to hits which no finding explains, besides.
static constexpr double SiftingShare = 0.08;
/// Hits that still wait near the end cost more than the average so far, and
/// their reductions meet yet others.
static constexpr double ReserveFactor = 2;
/// One reduction may take this share of the whole time, within these bounds.
static constexpr double OneReductionShare = 0.1;
static constexpr double MinReductionSeconds = 4;
static constexpr double MaxReductionSeconds = 60;
/// Shrinking may go without gain for this share of the whole time, and a
/// second.
static constexpr double StallShare = 0.002;

Campaign::Campaign(CampaignPlan ThePlan, CaseSource &Source, Store &Findings,
                   Observer &Watcher)
    : Plan(std::move(ThePlan)), Source(Source), Watcher(Watcher),
      Hits(Findings, Plan.Record.Id, Plan.Supported,
           [this](const StoredFinding &F) {
             std::lock_guard Guard(WatcherLock);
             this->Watcher.found(F);
           }),
      CpuSecondsBefore(Plan.Record.Count.CpuSeconds), Record(Plan.Record) {
  Record.Finished = false;
  Record.PassingCases.clear();
  Record.StillPassing.clear();
  Record.KnownCases = Plan.Known.size();
  Record.Replayed = 0;
}

double Campaign::remaining() const {
  return Plan.Seconds ? *Plan.Seconds - Plan.Record.Seconds - Time.seconds()
                      : INFINITY;
}

void Campaign::commit(Tally &Count) {
  std::lock_guard Guard(Lock);
  Record.Count.add(std::exchange(Count, {}));
}

Error Campaign::replayKnown(Judge &J, Tally &Count) {
  std::vector<Hit> Others;
  std::unique_lock Guard(Lock);
  while (NextKnown < Plan.Known.size() && !Failed) {
    if (interrupted())
      return makeError("interrupted");
    const KnownCase &K = Plan.Known[NextKnown++];
    Guard.unlock();
    Expected<Replay> Result = replay(J, K);
    if (!Result)
      return Result.takeError();
    for (const StoredFinding &F : Result->Findings)
      if (Error E = Hits.addKnown(F))
        return E;
    for (const Finding &F : Result->Others)
      Others.push_back({F, K.Input});
    Guard.lock();
    if (!Result->Invalid.empty())
      llvm::errs() << "bpfhunt: warning: "
                   << (K.Earlier ? K.Earlier->ReadFrom.Folder : K.Path)
                   << " holds a case that is invalid here: " << Result->Invalid
                   << "\n";
    if (!K.Earlier && Result->Passes)
      (K.PassedBefore ? Record.StillPassing : Record.PassingCases)
          .push_back(K.Path);
    if (++Record.Replayed == Record.KnownCases)
      Time = {};
  }
  // Until all are replayed, a known defect could pass for new.
  Changed.notify_all();
  Changed.wait(Guard, [&] { return !isReplaying() || Failed; });
  Guard.unlock();
  for (Hit &Other : Others)
    if (Error E = Hits.report(J, std::move(Other), Count).takeError())
      return E;
  return Error::success();
}

static void countCase(const Candidate &C, Verdict V, double Seconds,
                      Tally &Count) {
  // A generator keeps within the limits of BPF, and a mutator does not try to.
  for (OracleReport &R : V.Oracles)
    if (R.Skipped && R.Skipped->IsBackendLimit && C.By != Strategy::Generate)
      R.Skipped->IsAccountedFor = true;
  Count.countVerdict(V);
  Outcome Kind = V.outcome();
  std::string Family = (C.From ? C.From->Name : C.Origin).str();
  ++Count.Families[Family];
  Count.FamilyHits[Family] += Kind == Outcome::Finding;
  Count.FamilyRefusals[Family] +=
      Kind == Outcome::Unsupported || Kind == Outcome::Invalid;
  Count.FamilySeconds[Family] += Seconds;
  for (StringRef Feature : C.Made.Features)
    ++Count.Features[(Family + "/" + Feature).str()];
}

Expected<bool> Campaign::searchOnce(Judge &J, Feedback *Seen, Tally &Count) {
  Stopwatch Spent;
  Expected<std::optional<Candidate>> Next = Source.next(Count);
  if (!Next || !*Next)
    return Next ? Expected<bool>(false) : Next.takeError();
  const Candidate &C = **Next;
  if (Seen)
    Seen->start();
  Case Asking = withOracles(C, Plan.Oracles);
  Expected<Verdict> V = J.judge(Asking, searchOptions(J, Asking, C.From));
  if (!V)
    return V.takeError();
  Yield Result{.Seconds = Spent.seconds(),
               .IsStale = V->outcome() != Outcome::Ok,
               .IsClean = V->outcome() == Outcome::Ok};
  if (Seen)
    Result.Signals =
        Seen->stop(C.By == Strategy::Generate ? GeneratedSightings : 1);
  if (V->Against) {
    Result.IsChanged = V->Against->Kind == Change::Changed;
    for (const Finding &F : V->Against->Shared) {
      Hits.noteShared(F, C.Made.Input);
      Result.IsStale |= isCompileFailure(F.Kind);
    }
  }
  for (Finding &F : V->Findings) {
    if (V->explanationOf(F))
      continue;
    Case Shown = C.Made.Input.replaying(F.Input);
    Shown.askFor(F.OptionalOracle);
    if (!isCostly(F.Kind))
      Result.Hits.push_back(HitQueue::keyOf(F, Shown));
    Expected<bool> IsRepeat =
        Hits.report(J,
                    {F, std::move(Shown), C.From, C.Choices, C.Made.Depth,
                     CpuSecondsBefore + totalCpuSeconds(), C.Made.Features},
                    Count);
    if (!IsRepeat)
      return IsRepeat.takeError();
    Result.IsStale &= *IsRepeat;
    Result.NewHits += !*IsRepeat;
  }
  if (Error E = sift(J, Count))
    return E;
  // Nothing waits in a run of numbered cases, so a kill loses no reduction.
  while (!Plan.Seconds && Hits.waiting(Novelty::Backlog))
    if (Error E = reduceOnce(J, Novelty::Backlog, Count))
      return E;

  countCase(C, std::move(*V), Result.Seconds, Count);
  // In one step, so that a resumed run counts each case once.
  std::lock_guard Guard(Lock);
  Source.finished(C, Result);
  Record.Count.add(std::exchange(Count, {}));
  return true;
}

Error Campaign::sift(Judge &J, Tally &Count) {
  while (Hits.hasUnexplained() &&
         (!Plan.Seconds ||
          SiftingSeconds < SiftingShare * Time.seconds() * Plan.Jobs)) {
    Stopwatch Spent;
    if (Error E = Hits.siftNext(J, Count))
      return E;
    SiftingSeconds += Spent.seconds();
  }
  return Error::success();
}

Error Campaign::reduceOnce(Judge &J, Novelty Least, Tally &Count) {
  Stopwatch Spent;
  double Budget =
      std::clamp(Plan.Seconds.value_or(INFINITY) * OneReductionShare,
                 MinReductionSeconds, MaxReductionSeconds);
  Error Result =
      Hits.reduceNext(J, Least, Budget, Count,
                      1 + Plan.Seconds.value_or(INFINITY) * StallShare);
  std::lock_guard Guard(Lock);
  ReducingSeconds += Spent.seconds();
  ++Reductions;
  return Result;
}

/// Which hits should be reduced now rather than search on.
std::optional<Novelty> Campaign::reductionDue() {
  size_t Any = Hits.waiting(Novelty::Backlog);
  if (!Any)
    return std::nullopt;
  auto Novel = static_cast<double>(Hits.waiting(Novelty::NewKey));
  std::lock_guard Guard(Lock);
  if (ReducingSeconds < ReducingShare * Time.seconds() * Plan.Jobs)
    return Novelty::Backlog;
  // The last stretch: what is waiting needs the rest of the time.
  double Needed = Novel * ReducingSeconds / std::max(Reductions, 1U) *
                  ReserveFactor / Plan.Jobs;
  if (Novel > 0 && Needed >= remaining() && remaining() < *Plan.Seconds / 2)
    return Novelty::NewKey;
  return std::nullopt;
}

Expected<std::unique_ptr<Judge>> Campaign::createJudge(Feedback *Seen) const {
  const Toolchain &T = Plan.Record.Tools;
  Expected<std::unique_ptr<Compiler>> Fast =
      Seen ? Seen->createCompiler(T) : createFastCompiler(T);
  if (!Fast)
    return Fast.takeError();
  Expected<std::unique_ptr<Judge>> J = Judge::create(std::move(*Fast));
  return J ? compareWith(std::move(*J), Plan.Record.Baseline) : J.takeError();
}

Error Campaign::work() {
  std::unique_ptr<Feedback> Seen;
  if (const BlockTable *Blocks = Source.observed())
    if (Error E = Feedback::create(*Blocks).moveInto(Seen))
      return E;
  Expected<std::unique_ptr<Judge>> Made = createJudge(Seen.get());
  if (!Made)
    return Made.takeError();
  Judge &J = **Made;
  Tally Count;
  if (Error E = replayKnown(J, Count))
    return E;
  commit(Count);
  uint64_t Counted = 0;
  for (bool More = true; !Failed && !interrupted();) {
    // Past the end, only what is stored unreduced is worth keeping the user
    // for.
    bool Over = !More || remaining() <= 0;
    Novelty Least = remaining() <= 0 ? Novelty::NewSignature : Novelty::Backlog;
    if (Over && !Hits.waiting(Least))
      break;
    std::optional<Novelty> Due = Over ? Least : reductionDue();
    Error Result = Due ? reduceOnce(J, *Due, Count)
                       : searchOnce(J, Seen.get(), Count).moveInto(More);
    Count.Compiles += J.compiles() - std::exchange(Counted, J.compiles());
    commit(Count);
    if (Result)
      return Result;
  }
  return Error::success();
}

/// Brings the record up to date. Lock is held.
void Campaign::update() {
  Source.checkpoint(Record);
  Record.Seconds = Plan.Record.Seconds + (isReplaying() ? 0 : Time.seconds());
  Record.Count.CpuSeconds = CpuSecondsBefore + totalCpuSeconds();

  // Evenly spread, however long the run is.
  std::vector<Moment> &Line = Record.Timeline;
  if (Line.size() > 1 &&
      Line.back().CpuSeconds - Line[Line.size() - 2].CpuSeconds <
          Record.Count.CpuSeconds / MaxMoments * 2)
    Line.pop_back();
  Line.push_back(
      {Record.Count.CpuSeconds, Record.Count.Cases, Source.blocks()});
  if (size_t Index = 0; Line.size() > MaxMoments)
    std::erase_if(Line, [&](const Moment &) { return Index++ % 2; });
}

Error Campaign::run() {
  auto Fail = [&](Error E) {
    std::lock_guard Guard(Lock);
    if (std::string Message = toString(std::move(E));
        !Message.empty() && !Failed.exchange(true) && !interrupted())
      Failure = Message;
    Changed.notify_all();
  };
  if (Error E = Hits.save(Record))
    return E;

  std::vector<std::thread> Workers;
  Working = Plan.Jobs;
  for (unsigned I = 0; I < Plan.Jobs; ++I)
    Workers.emplace_back([&] {
      Fail(work());

      std::lock_guard Guard(Lock);
      --Working;
      Changed.notify_all();
    });

  for (Stopwatch SinceSave;;) {
    std::unique_lock Guard(Lock);
    if (Changed.wait_for(Guard, Tick, [&] { return !Working; }))
      break;
    update();
    RunRecord Now = Record;
    Progress Shown{Now.Count, Time.seconds(),
                   Now.Count.Cases - Plan.Record.Count.Cases};
    Shown.ToReplay = Record.KnownCases - Record.Replayed;
    Guard.unlock();
    Fail(requireUnchangedBuilds());
    if (SinceSave.seconds() > SaveSeconds) {
      Fail(Hits.save(Now));
      SinceSave = {};
    }
    Shown.Findings = Hits.findings();
    Shown.Waiting = Hits.waiting(Novelty::NewKey);
    std::lock_guard WatcherGuard(WatcherLock);
    Watcher.progress(Shown);
  }
  for (std::thread &Worker : Workers)
    Worker.join();

  update();
  Fail(requireUnchangedBuilds());
  Hits.countUnexamined(Record.Count);
  llvm::sort(Record.PassingCases);
  llvm::sort(Record.StillPassing);
  Record.Finished = !Failed && !interrupted();
  Fail(Hits.save(Record));
  return Failure.empty() ? Error::success() : makeError(Failure);
}

} // namespace bpfhunt
