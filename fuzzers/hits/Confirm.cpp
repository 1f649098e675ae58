#include "fuzzers/hits/Confirm.h"

#include "fuzzers/store/Repro.h"
#include "harness/artifacts/HostReference.h"
#include "harness/support/Stopwatch.h"
#include "harness/toolchain/Build.h"
#include "harness/toolchain/process/Interrupt.h"
#include "reducers/choices/Shrink.h"
#include "reducers/reduce/Reduce.h"
#include "triage/baseline/Origin.h"
#include "triage/blame/Blame.h"

namespace bpfhunt {

/// A try costs ten compiles of the search. What comes and goes is nearly always
/// a crash, so any other finding needs only to show in the first two.
static constexpr unsigned Tries = 3, SteadyTries = 2;
/// A failure that comes and goes may only have missed the baseline by chance.
/// It is new once it has shown this often in so many tries, and there never.
static constexpr unsigned FlakyShowings = 10, FlakyTries = 40;
/// While a hang is shrunk, a compile that takes this long counts as one.
static constexpr double ShrinkHangSeconds = 0.25;
/// A case shallower than this does not fail because of its depth.
static constexpr uint64_t NotableDepth = 64;
static constexpr size_t MaxOutputBytes = 64 * 1024;

bool isCostly(FindingKind K) {
  return K == FindingKind::Hang || K == FindingKind::Memory;
}

StoredFinding recordOf(const Hit &H, Judge &J, StringRef Output) {
  StoredFinding F{H.What};
  if (F.What.Cause.empty())
    F.What.Cause = F.What.signature();
  F.FirstSeenCpuSeconds = H.CpuSeconds;
  F.Family = H.From ? H.From->Name : "";
  F.Choices = H.Choices;
  F.Depth = H.Depth >= NotableDepth ? H.Depth : 0;
  F.Lang = H.Input.Lang;
  F.Original = F.Reduced = H.Input.text();
  F.Repro = reproScript(J, H.Input, F.What);
  // A verifier's complaint and a crash banner come last.
  F.Output = (Output.take_back(MaxOutputBytes) +
              "bpfhunt: " + nameOf(F.What.Kind) + ": " + F.What.Detail + "\n")
                 .str();
  return F;
}

Expected<std::optional<StoredFinding>> confirmHit(Judge &J, const Hit &H,
                                                  bool IsProvisional) {
  // What is judged is the file that the user will get.
  Expected<Case> AsStored = parseCase(H.Input.text(), H.Input.Lang);
  if (!AsStored) {
    consumeError(AsStored.takeError());
    return std::nullopt;
  }
  std::optional<StoredFinding> Record;
  unsigned Runs = isCostly(H.What.Kind) ? 1 : Tries, Shown = 0;
  for (unsigned I = 0; I < Runs; ++I) {
    Expected<Verdict> V = J.judgeStock(*AsStored, {.Only = H.What.Kind});
    if (!V)
      return V.takeError();
    if (V->Against && findAgain({V->Against->Shared}, H.What) &&
        !findAgain(*V, H.What))
      return std::nullopt;
    if (findAgain(*V, H.What) && !Shown++)
      Record = recordOf(H, J, V->Output);
    if (H.What.IsRegression && Shown && Shown <= I)
      Runs = Shown < FlakyShowings ? FlakyTries : I + 1;
    if (!H.What.IsRegression && Shown &&
        (IsProvisional ||
         (Shown == SteadyTries && H.What.Kind != FindingKind::Crash)))
      Runs = I + 1;
  }
  if (Error E = requireUnchangedBuilds())
    return E;
  if (Record && Shown < Runs && H.What.IsRegression && Shown < FlakyShowings)
    return std::nullopt;
  if (Record && Shown < Runs) {
    Record->IsIntermittent = true;
    Record->State = H.What.IsRegression ? Status::New : Status::Flaky;
  }
  if (!Record || H.What.Kind != FindingKind::WrongCode ||
      AsStored->Calls.empty())
    return Record;

  // A fault in our evaluator must not pass for LLVM's.
  Expected<HostOpinion> Host = confirmOnHost(*AsStored);
  if (!Host)
    return Host.takeError();
  if (Host->Kind == HostOpinion::View::Disagrees)
    return std::nullopt;
  return Record;
}

namespace {
/// Ends one step of a reduction. A large case that has stopped shrinking fails
/// by its size, and each further test of it would starve the search.
class Budget {
public:
  Budget(double Seconds, const Case &Start, double StallSeconds = INFINITY)
      : Seconds(Seconds), StallSeconds(StallSeconds),
        Bytes(Start.Source.size()) {}

  void noteBest(const Case &Best) {
    if (Best.Source.size() > Bytes - Bytes / 8)
      return;
    Bytes = Best.Source.size();
    SinceGain = {};
  }
  bool isOver() const {
    return interrupted() || Time.seconds() > Seconds ||
           SinceGain.seconds() >
               (Bytes > LargeBytes ? LargeStallSeconds : StallSeconds);
  }

private:
  static constexpr size_t LargeBytes = 64 << 10;
  static constexpr double LargeStallSeconds = 3;

  double Seconds, StallSeconds;
  size_t Bytes;
  Stopwatch Time, SinceGain;
};

/// Tests candidates for the signature of one hit.
class FindingTest {
public:
  FindingTest(Judge &J, const Hit &H) : J(J), Wanted(H.What) {}

  /// The finding as \p C shows it.
  std::optional<Finding> findIn(const Case &C) {
    double Limit = Wanted.Kind == FindingKind::Hang     ? ShrinkHangSeconds
                   : Wanted.Kind == FindingKind::Memory ? HangSeconds
                                                        : SearchSeconds;
    // A broken environment shows again when the result is confirmed.
    std::optional<Verdict> V = llvm::expectedToOptional(
        J.judge(C.replaying(Wanted.Input).asSaved(),
                {Limit, Wanted.Kind, /*TrustsCalls=*/true}));
    const Finding *F = V ? V->keeps(Wanted) : nullptr;
    return F ? std::optional(*F) : std::nullopt;
  }

private:
  Judge &J;
  Finding Wanted;
};
} // namespace

/// \p H and ever smaller forms of it.
static Expected<std::vector<Hit>>
smallerForms(Judge &J, const Hit &H, const ReductionLimits &Limit,
             function_ref<void(Hit)> OnOther) {
  FindingTest Hold(J, H);
  std::vector<Hit> Forms{H};

  if (H.From) {
    Budget Shrinking(Limit.Seconds, H.Input, Limit.StallSeconds);
    Expected<Shrunk> Small = shrinkChoices(
        *H.From, Limit.Supported, H.Choices,
        [&](Case C) {
          C.askFor(H.Input.Oracles);
          bool Fails = Hold.findIn(C).has_value();
          if (Fails)
            Shrinking.noteBest(C);
          return Fails;
        },
        [&] { return Shrinking.isOver(); });
    if (!Small)
      return Small.takeError();
    Small->Result.Input.askFor(H.Input.Oracles);
    if (std::optional<Finding> F = Hold.findIn(Small->Result.Input))
      Forms.push_back({*F, Small->Result.Input.replaying(F->Input), H.From,
                       Small->Values, Small->Result.Depth, H.CpuSeconds});
  }

  // Of a case that fails by its depth, little but the depth is left.
  // A generated program is known to be safe only as it was generated.
  Hit Last = Forms.back();
  if (Last.Depth >= NotableDepth ||
      (H.From && H.Input.MustLoad && H.What.Kind == FindingKind::Load))
    return Forms;
  ReduceOptions Options;
  Budget Reducing(Limit.Seconds, Last.Input);
  Options.Stop = [&] { return Reducing.isOver(); };
  Options.OnProgress = [&](const SearchProgress &Now) {
    Reducing.noteBest(Now.Best);
  };
  Options.OnOtherFinding = [&](const Case &C, const Finding &F) {
    OnOther({.What = F, .Input = C, .CpuSeconds = H.CpuSeconds});
  };
  Expected<Reduced> Small = reduceCase(Last.Input, Last.What, &J, Options);
  if (!Small)
    return Small.takeError();
  Last.What = Small->Shown;
  Last.Input = Small->Best;
  Forms.push_back(std::move(Last));
  return Forms;
}

/// Whether the baseline gets \p Form wrong too. If not, the form is brought up
/// to date: a baseline may be able to read what is left of a case.
static Expected<bool> isOld(Judge &J, Hit &Form) {
  if (!J.baseline() || isCostly(Form.What.Kind))
    return false;
  Expected<Verdict> V = J.judge(Form.Input.asSaved(),
                                {.Only = Form.What.Kind, .TrustsCalls = true});
  if (!V)
    return V.takeError();
  const Finding *Same = V->find(Form.What.signature());
  if (!Same)
    return V->Against &&
           (!V->Against->Shared.empty() || V->Against->Kind == Change::Same);
  // An old defect that the new symptom cannot do without is its cause.
  if (Same->IsBesideOldDefect)
    return true;
  Form.What.IsRegression = Same->IsRegression;
  return false;
}

Expected<ReducedHit> reduceHit(Judge &J, const Hit &H,
                               const ReductionLimits &Limit,
                               function_ref<void(Hit)> OnOther) {
  // What only keeps a baseline from reading the case has to go too.
  bool IsAlone = J.baseline() && !H.What.IsRegression;
  Expected<std::vector<Hit>> Forms =
      smallerForms(IsAlone ? J.alone() : J, H, Limit, OnOther);
  if (!Forms)
    return Forms.takeError();
  for (Hit &Form : llvm::reverse(*Forms)) {
    Expected<bool> Old = isOld(J, Form);
    if (!Old)
      return Old.takeError();
    if (*Old)
      return ReducedHit{.IsOld = true};
    Expected<std::optional<StoredFinding>> Record = confirmHit(J, Form);
    if (!Record)
      return Record.takeError();
    if (!*Record)
      continue;
    StoredFinding &F = **Record;
    if (Error E = blameInParts(J, Form.Input, Form.What, F.What.Blamed)
                      .moveInto(F.What.Cause))
      return E;
    if (F.What.IsRegression)
      if (Error E = originOf(J, Form.Input).moveInto(F.What.Origin))
        return E;
    F.Original = H.Input.text();
    if (F.Depth)
      F.What.Detail += formatv(
          "; it fails from a depth of about {0}, with a stack of {1} MiB",
          F.Depth, Limits().StackBytes >> 20);
    return ReducedHit{std::move(F)};
  }
  return ReducedHit();
}

} // namespace bpfhunt
