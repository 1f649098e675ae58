#include "triage/baseline/BaselineJudge.h"

#include "harness/oracles/Expectation.h"
#include "triage/Identity.h"
#include "triage/baseline/LoadComparison.h"
#include "triage/baseline/Losses.h"
#include "triage/baseline/SameOutput.h"

namespace bpfhunt {

using enum FindingKind;

/// A build that passes a limit of time, memory or stack has regressed only if
/// the baseline gets by with this share of it. Two builds that are equally good
/// part on some case that lies just at the limit.
static constexpr unsigned LimitShare = 4;
/// After this many steady changes the builds are known to differ, and a case is
/// tried for steadiness only if it has a finding.
static constexpr unsigned AmpleChanges = 8;

namespace {

class BaselineJudge : public Judge {
public:
  BaselineJudge(std::unique_ptr<Judge> Tested, std::unique_ptr<Judge> Baseline,
                std::unique_ptr<Compiler> Perturbed)
      : Judge(*Tested), Tested(std::move(Tested)),
        Baseline(std::move(Baseline)), Perturbed(std::move(Perturbed)) {}

  Expected<Verdict> judge(const Case &C, const JudgeOptions &Options) override {
    return judgeBoth(C, Options, /*IsStock=*/false);
  }
  Expected<Verdict> judgeStock(const Case &C,
                               const JudgeOptions &Options) override {
    return judgeBoth(C, Options, /*IsStock=*/true);
  }
  Judge *baseline() override { return Baseline.get(); }
  Judge &alone() override { return *Tested; }
  uint64_t compiles() const override {
    return Tested->compiles() + Baseline->compiles() + Perturbed->compiles();
  }

private:
  Expected<Verdict> judgeBoth(const Case &C, const JudgeOptions &Options,
                              bool IsStock);
  Error sortFindings(Verdict &Now, const Verdict &Then, const Case &C,
                     const JudgeOptions &Options, bool IsStock);
  Error checkSteady(Verdict &Now, Artifacts &Before,
                    const JudgeOptions &Options);

  std::unique_ptr<Judge> Tested, Baseline;
  std::unique_ptr<Compiler> Perturbed;
  unsigned SteadyChanges = 0;
};

} // namespace

static constexpr FindingKind LossKinds[] = {Fatal, Object, Btf, Core};

static Verdict verdictOnSameProduct(Artifacts &After) {
  Verdict V{.Output = After.compilation().Process.Stderr,
            .Against = Comparison()};
  for (const Oracle &O : allOracles())
    if (O.runsOn(After.Input))
      V.record(O.Name, O.Kinds,
               V.Oracles.empty() ? OracleResult()
                                 : OracleResult::notApplicable(
                                       "the baseline's output is the same"));
  V.record("baseline", AllKinds, {});
  return V;
}

/// Whether the baseline, whose verdict is \p Then, has \p F in all its places.
static bool isShared(const Finding &F, const Verdict &Then) {
  if (Then.compileFailure())
    return true;
  std::set<std::string> Old;
  bool Found = false;
  for (const Finding &Other : Then.Findings)
    if (isSameDefect(F, Other, Shared::Case)) {
      Found = true;
      Old.insert(Other.Places.begin(), Other.Places.end());
    }
  // A faulty type is reported on the first path to it, which may change.
  return Found && (F.Kind == Btf ? F.Places.size() <= Old.size()
                                 : std::ranges::includes(Old, F.Places));
}

static CodeSize sizeOf(Artifacts &Made) {
  CodeSize Size;
  for (const CodeFunction &F : Made.code().Functions) {
    Size.Instructions += F.End - F.Begin;
    Size.StackBytes += Made.code().frameBytesOf(F);
  }
  return Size;
}

/// Adds the losses that no other finding tells of, and that mend nothing.
static void addLosses(Verdict &Now, const Verdict &Then, Artifacts &Before,
                      Artifacts &After, const JudgeOptions &Options) {
  if (!Before.compilation().succeeded())
    return Now.record(
        "baseline", LossKinds,
        OracleResult::notApplicable("the baseline does not compile the case"));
  OracleResult Lost = findLosses(Before, After, Now);
  std::erase_if(Lost.Findings, [&](const Finding &F) {
    return (Options.Only && F.Kind != Options.Only) ||
           llvm::any_of(Now.Findings,
                        [&](const Finding &Other) {
                          return Other.Kind == F.Kind && !isShared(Other, Then);
                        }) ||
           llvm::any_of(Then.Findings, [&](const Finding &Old) {
             return F.Kind == Fatal
                        ? Old.Kind != Btf
                        : Old.Kind == F.Kind && !counterpartOf(Old, Now);
           });
  });
  Now.record("baseline", LossKinds, std::move(Lost));
}

/// Two heaps may give the baseline one order by chance. Further functions move
/// all that is allocated after them, and the two builds have to part each time.
static Expected<bool> partsByChance(Judge &Tested, Judge &Baseline, Case C,
                                    const Finding &F) {
  constexpr unsigned Layouts = 6;
  C.askFor(F.OptionalOracle);
  for (unsigned I = 0; I < Layouts && C.Lang == Language::C; ++I) {
    C.Source.insert(
        0,
        formatv("int bpfhunt_padding{0}(int a) {{ return a ? a + {0} : 0; }\n",
                I));
    for (Judge *J : {&Tested, &Baseline}) {
      Expected<Verdict> V = J->judge(C, {.Only = F.Kind});
      if (!V)
        return V.takeError();
      if (bool(V->find(F.signature())) != (J == &Tested))
        return true;
    }
  }
  return false;
}

/// Leaves in \p Now the findings that are new.
Error BaselineJudge::sortFindings(Verdict &Now, const Verdict &Then,
                                  const Case &C, const JudgeOptions &Options,
                                  bool IsStock) {
  if (const Finding *Failure = Then.compileFailure())
    Now.Against->FailsOtherwise = !counterpartOf(*Failure, Now);
  for (const Finding &Old : Then.Findings)
    if ((isCompileFailure(Old.Kind) ? Now.Findings.empty()
                                    : !Now.find(Old.Kind)) &&
        Now.gapFor(Old.Kind).empty())
      Now.Against->Mended.push_back(Old);

  for (Finding &F : std::exchange(Now.Findings, {})) {
    bool IsOld = isShared(F, Then);
    // Without stacks, any crash may be an overflow.
    bool MayOverflow = F.Kind == Crash && (IsStock || F.Site.OverflowsStack);
    if (!IsOld && !Then.Refusal &&
        (F.Kind == Hang || F.Kind == Memory || MayOverflow)) {
      Limits Tight{.CpuSeconds = Options.CpuSeconds};
      if (F.Kind == Hang)
        Tight.CpuSeconds /= LimitShare;
      else
        (F.Kind == Memory ? Tight.MemoryBytes : Tight.StackBytes) /= LimitShare;
      Expected<Compilation> Again = Baseline->compiler().compile(C, Tight);
      if (!Again)
        return Again.takeError();
      IsOld = !Again->succeeded();
    }
    if (!IsOld && demands(F, Demand::SameUnderAnyHeap))
      if (Error E = partsByChance(*Tested, *Baseline, C, F).moveInto(IsOld))
        return E;
    F.IsRegression = !IsOld && (F.IsLoss || Then.gapFor(F.Kind).empty());
    F.IsBesideOldDefect = Then.find(F.Kind);
    (IsOld ? Now.Against->Shared : Now.Findings).push_back(std::move(F));
  }
  return Error::success();
}

/// A stray read in both builds may come out well in one and badly in the other.
Error BaselineJudge::checkSteady(Verdict &Now, Artifacts &Before,
                                 const JudgeOptions &Options) {
  Artifacts Again(Before.Input, Baseline->compiler());
  Again.compileWith(*Perturbed, Options.CpuSeconds);
  const ProcessResult &First = Before.compilation().Process,
                      &Second = Again.compilation().Process;
  bool IsSteady = First.succeeded() || Second.succeeded()
                      ? isSameProgram(Before, Again)
                      : First.End == Second.End && First.Code == Second.Code;
  SteadyChanges += IsSteady;
  if (!IsSteady) {
    Now.Against = {Change::Unsteady, Now.Against->Shared};
    llvm::append_range(Now.Against->Shared, std::exchange(Now.Findings, {}));
  }
  return Again.takeError();
}

Expected<Verdict> BaselineJudge::judgeBoth(const Case &C,
                                           const JudgeOptions &Options,
                                           bool IsStock) {
  // Neither build made it.
  if (C.Object)
    return Tested->judge(C, Options);
  Artifacts After(C, compiler()), Before(C, Baseline->compiler());
  After.compileWith(IsStock ? stockCompiler() : compiler(), Options.CpuSeconds);
  // Most candidates of a reduction are turned down without the baseline.
  std::optional<Verdict> Now;
  bool MayBeLostLoad = Options.Only == Load && !C.MustLoad;
  if (Options.Only && !llvm::is_contained(LossKinds, *Options.Only) &&
      !MayBeLostLoad) {
    if (Error E = runOracles(After, Options).moveInto(Now))
      return E;
    if (Now->Findings.empty())
      return std::move(*Now);
  }
  Before.compileWith(IsStock ? Baseline->stockCompiler() : Baseline->compiler(),
                     Options.CpuSeconds);
  // Two releases always differ in their DWARF, which no loader reads.
  bool IsOtherRelease = toolchain().Release != Baseline->toolchain().Release;
  // The optional oracles judge other products too.
  if (!asksForOptionalOracle(C) &&
      (isSameProduct(Before, After) ||
       (IsOtherRelease && isSameProgram(Before, After))))
    return verdictOnSameProduct(After);

  Verdict Then;
  if (!Now)
    if (Error E = runOracles(After, Options).moveInto(Now))
      return E;
  // Whether a refusal is new depends on all that is wrong with the object.
  JudgeOptions OnBaseline = Options;
  if (Options.Only == Fatal)
    OnBaseline.Only.reset();
  if (Error E = runOracles(Before, OnBaseline).moveInto(Then))
    return E;
  Comparison &Against = Now->Against.emplace();
  addLosses(*Now, Then, Before, After, Options);
  if (Error E = sortFindings(*Now, Then, C, Options, IsStock))
    return E;

  compareLoads(Before, After, Options, *Now);

  bool Compiled = Before.compilation().succeeded(),
       Compiles = After.compilation().succeeded();
  bool VerdictsDiffer = !Now->Findings.empty() || !Against.Mended.empty();
  // Faulty BTF may hold garbage, which is the same twice only by chance.
  bool WithBtf = !Then.find(Btf) && !Then.find(Core);
  if (!Compiled && Then.Findings.empty() && (Compiles || VerdictsDiffer))
    Against.Kind = Change::Unread;
  else if (VerdictsDiffer || Compiled != Compiles || Against.FailsOtherwise ||
           (Compiled && Compiles && !isSameProgram(Before, After, WithBtf)))
    Against.Kind = Change::Changed;
  if (Against.Kind == Change::Changed && Before.object() && After.object())
    std::tie(Against.Before, Against.After) =
        std::pair(sizeOf(Before), sizeOf(After));
  if (Against.Kind == Change::Changed && (IsStock || !Options.Only) &&
      (!Now->Findings.empty() || SteadyChanges < AmpleChanges))
    if (Error E = checkSteady(*Now, Before, Options))
      return E;

  for (OracleReport &R : Now->Oracles)
    R.Failed &= llvm::any_of(Now->Findings, [&](const Finding &F) {
      return llvm::is_contained(R.Kinds, F.Kind);
    });
  if (Error E = llvm::joinErrors(After.takeError(), Before.takeError()))
    return E;
  return std::move(*Now);
}

std::unique_ptr<Judge> compareWith(std::unique_ptr<Judge> Tested,
                                   std::unique_ptr<Judge> Baseline,
                                   std::unique_ptr<Compiler> Perturbed) {
  return std::make_unique<BaselineJudge>(std::move(Tested), std::move(Baseline),
                                         std::move(Perturbed));
}

Expected<std::unique_ptr<Judge>>
compareWith(std::unique_ptr<Judge> Tested,
            const std::optional<Toolchain> &Baseline) {
  if (!Baseline)
    return Tested;
  Expected<std::unique_ptr<Judge>> Old = Judge::create(*Baseline);
  if (!Old)
    return Old;
  Expected<std::unique_ptr<Compiler>> Perturbed =
      createPerturbedCompiler(*Baseline);
  if (!Perturbed)
    return Perturbed.takeError();
  return compareWith(std::move(Tested), std::move(*Old), std::move(*Perturbed));
}

Expected<std::unique_ptr<Judge>>
createJudge(const Toolchain &Tested, const std::optional<Toolchain> &Baseline) {
  Expected<std::unique_ptr<Judge>> J = Judge::create(Tested);
  return J ? compareWith(std::move(*J), Baseline) : J.takeError();
}

} // namespace bpfhunt
