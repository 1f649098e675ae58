#include "fuzzers/hits/Assessment.h"

#include "fuzzers/hits/Confirm.h"
#include "harness/toolchain/process/Interrupt.h"
#include "triage/baseline/BaselineJudge.h"

#include <thread>

namespace bpfhunt {

/// Each thread keeps a compiler of every release running, which pays only for
/// several findings and takes much memory.
static constexpr size_t FindingsPerThread = 8, MaxThreads = 8;

double secondsOnOtherRelease(FindingKind Kind) {
  return Kind == FindingKind::Hang ? SearchSeconds : HangSeconds;
}

namespace {

class Assessment {
public:
  Assessment(Store &Findings, const AssessmentPlan &Plan,
             function_ref<void(size_t, size_t)> OnProgress)
      : Findings(Findings), Plan(Plan), OnProgress(OnProgress) {}

  Error run();

private:
  /// The compilers of one thread, which start when they are first needed.
  struct Compilers {
    std::unique_ptr<Judge> Own;
    std::optional<ReleaseMatrix> Matrix;
  };

  void forgetOutdated(StoredFinding &F) const;
  bool lacksReleases(const StoredFinding &F) const;
  Error assess(StoredFinding &F, Compilers &With) const;
  void work();

  Store &Findings;
  const AssessmentPlan &Plan;
  function_ref<void(size_t, size_t)> OnProgress;
  std::vector<Toolchain> Releases;
  std::vector<StoredFinding> Waiting;

  std::mutex Lock;
  size_t Next = 0, Done = 0;
  std::optional<std::string> Failure;
};

} // namespace

static bool failsToday(const StoredFinding &F) {
  return F.State != Status::Fixed && F.Reason.empty();
}

static bool lacksExposure(const StoredFinding &F) {
  return !F.Shown.Exposed && failsToday(F);
}

/// An installed release is known only by its number, and may have been updated.
void Assessment::forgetOutdated(StoredFinding &F) const {
  for (const Toolchain &T : Releases)
    if (T.RealClang == Plan.Tools.RealClang)
      if (const ReleaseVerdict *Old = findRelease(F.Shown.Releases, T);
          Old && (Old->Kind == Standing::Bad) != failsToday(F))
        F.Shown.Releases.erase(F.Shown.Releases.begin() +
                               (Old - F.Shown.Releases.data()));
}

bool Assessment::lacksReleases(const StoredFinding &F) const {
  return llvm::any_of(Releases, [&](const Toolchain &T) {
    return !findRelease(F.Shown.Releases, T);
  });
}

Error Assessment::assess(StoredFinding &F, Compilers &With) const {
  std::optional<Case> C = F.reducedCase();
  if (!C)
    return Error::success();
  if (lacksExposure(F)) {
    if (!With.Own)
      if (Error E = createJudge(Plan.Tools, Plan.Baseline).moveInto(With.Own))
        return E;
    if (Error E =
            measureExposure(*With.Own, *C, F.What).moveInto(F.Shown.Exposed))
      return E;
  }
  if (!lacksReleases(F))
    return Error::success();
  if (!With.Matrix)
    if (Error E = ReleaseMatrix::createFor(Releases).moveInto(With.Matrix))
      return E;
  return With.Matrix
      ->judge(*C, F.What, secondsOnOtherRelease(F.What.Kind), F.Shown.Releases)
      .moveInto(F.Shown.Releases);
}

void Assessment::work() {
  Compilers With;
  std::unique_lock Guard(Lock);
  while (!Failure && !interrupted() && Next < Waiting.size()) {
    StoredFinding &F = Waiting[Next++];
    Guard.unlock();
    Error Result = assess(F, With);
    Guard.lock();
    if (!Result)
      Result = Findings.replace(std::move(F));
    if (Result)
      Failure = toString(std::move(Result));
    OnProgress(++Done, Waiting.size());
  }
}

Error Assessment::run() {
  if (Findings.findings().empty() || interrupted())
    return Error::success();
  std::vector<Toolchain> Own{Plan.Tools};
  if (Plan.Baseline)
    Own.insert(Own.begin(), *Plan.Baseline);
  if (Plan.TriesReleases)
    if (Error E = ReleaseMatrix::listToolchains(Own).moveInto(Releases))
      return E;
  for (StoredFinding &F : Findings.ranked()) {
    forgetOutdated(F);
    if (lacksExposure(F) || lacksReleases(F))
      Waiting.push_back(std::move(F));
  }
  if (Waiting.empty())
    return Error::success();

  OnProgress(0, Waiting.size());
  {
    size_t Threads = std::min(
        {size_t(Plan.Jobs), Waiting.size() / FindingsPerThread, MaxThreads});
    std::vector<std::jthread> Others;
    while (Others.size() + 1 < Threads)
      Others.emplace_back([this] { work(); });
    work();
  }
  if (Done < Waiting.size())
    OnProgress(Waiting.size(), Waiting.size());
  return Failure ? makeError(*Failure) : Error::success();
}

Error assessFindings(Store &Findings, const AssessmentPlan &Plan,
                     function_ref<void(size_t, size_t)> OnProgress) {
  return Assessment(Findings, Plan, OnProgress).run();
}

} // namespace bpfhunt
