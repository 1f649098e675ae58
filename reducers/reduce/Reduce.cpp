#include "reducers/reduce/Reduce.h"

#include "harness/artifacts/HostReference.h"
#include "harness/artifacts/SelfContained.h"
#include "harness/readers/ir/Outline.h"
#include "reducers/reduce/Directives.h"
#include "reducers/reduce/FindingTest.h"
#include "reducers/reduce/Loadable.h"
#include "reducers/reduce/OtherReducers.h"
#include "reducers/reduce/Source.h"

namespace bpfhunt {

static constexpr Pass Flags{"flags", simplifyFlags, Effect::KeepsMeaning,
                            Pace::Steady};
static constexpr Pass Calls{"calls", dropCalls, Effect::KeepsMeaning,
                            Pace::Steady};

/// Every candidate that keeps a hang costs the whole limit, so a short one is
/// tried first. If what is left is merely slow, the next one is.
static constexpr double HangLimits[] = {0.25, 2, HangSeconds};

namespace {
class Reduction {
public:
  Reduction(const Case &C, const Finding &F, ArrayRef<Judge *> Judges,
            double CpuSeconds, const ReduceOptions &Options)
      : F(F), J(*Judges[0]), Jobs(Judges.size()), Options(Options),
        Hold(F, Judges, CpuSeconds, Options),
        S(
            C,
            [this, C, Judges](Case &Candidate, unsigned Job) {
              Expected<bool> Holds = Hold.holds(Candidate, Job);
              return Holds && *Holds && Candidate.MustLoad
                         ? keepsLicense(Judges[Job]->compiler(), C, Candidate)
                         : std::move(Holds);
            },
            Jobs, Options) {}

  /// Nothing if the result does not hold under the full limits.
  Expected<std::optional<Reduced>> run();

private:
  Error settleCalls();
  Error settleLoad();
  Error inlineHeaders();
  Error expandMacros();
  Error runOtherReducers();

  const Finding &F;
  Judge &J;
  unsigned Jobs;
  const ReduceOptions &Options;
  FindingTest Hold;
  Search S;
  std::string Restriction;
};
} // namespace

/// Drops the calls that the finding does not need, and decides who vouches for
/// the values of the rest.
Error Reduction::settleCalls() {
  Case Bare = S.best().withSource(S.best().body());
  if (Error E = S.attempt(Bare, "directives").takeError())
    return E;
  if (F.Kind != FindingKind::WrongCode)
    Bare.Calls.clear();
  if (F.Input.empty())
    Bare.Inputs.clear();
  Bare.Relocate.clear();
  if (Error E = S.attempt(Bare, "directives").takeError())
    return E;
  if (Error E = S.run(Calls); E || S.best().Calls.empty())
    return E;

  Restriction = "its CALL lines are compared after relocation";
  Expected<bool> HasTwin = hasHostTwin(J.compiler(), S.best());
  if (!HasTwin)
    return HasTwin.takeError();
  if (*HasTwin) {
    Restriction = "the host compiles other lines than BPF does";
  } else if (F.Kind == FindingKind::WrongCode) {
    Expected<HostOpinion> Host = confirmOnHost(S.best());
    if (!Host)
      return Host.takeError();
    Restriction = Host->Kind == HostOpinion::View::Agrees ? "" : Host->Reason;
  }
  if (Restriction.empty())
    Hold.askHost();
  else
    S.restrictTo(Effect::KeepsMeaning);
  return Error::success();
}

/// No edit of a safe program is known to be safe. Either a baseline vouches
/// that the result can be loaded, or only what is unused goes.
Error Reduction::settleLoad() {
  if (!S.best().MustLoad)
    return Error::success();
  Case Unclaimed = S.best().withSource(S.best().body());
  Unclaimed.MustLoad = false;
  if (Error E = S.attempt(Unclaimed, "directives").takeError();
      E || !S.best().MustLoad)
    return E;
  Restriction = "it has a LOAD line, and only a baseline (--against) can show "
                "that another program loads";
  S.restrictTo(Effect::KeepsMeaning);
  return Error::success();
}

/// A reduced case should need no other file.
Error Reduction::inlineHeaders() {
  Expected<Case> Whole = selfContained(J.compiler(), S.best());
  return Whole ? S.attempt(std::move(*Whole), "headers").takeError()
               : Whole.takeError();
}

/// No pass looks into a macro. One that repeats its argument is kept, since
/// that may be the shortest way to write the case.
Error Reduction::expandMacros() {
  Case Before = S.best();
  if (Before.Lang != Language::C || !Restriction.empty() ||
      !Before.Relocate.empty() || S.stopped())
    return Error::success();
  Expected<std::string> Source = preprocess(J.compiler(), Before);
  if (!Source || Source->empty() || Source->size() >= Before.Source.size())
    return Source.takeError();
  Expected<bool> Holds = S.attempt(Before.withSource(*Source), "macros");
  return Holds && *Holds ? reduceSource(S) : Holds.takeError();
}

Error Reduction::runOtherReducers() {
  Case Before = S.best();
  bool HasCode =
      Before.Lang == Language::IR && Options.Thorough &&
      llvm::any_of(ir::Outline(Before.Source).Items, [](const ir::Item &I) {
        return I.Blocks.size() > 1 ||
               (!I.Blocks.empty() && I.Blocks[0].Instructions.size() > 1);
      });
  // They cannot recompute a value, and would run into every hang at length.
  if (!(HasCode || Options.UsesCvise) || !Before.Calls.empty() ||
      F.Kind == FindingKind::Hang || F.Kind == FindingKind::Load || S.stopped())
    return Error::success();
  Expected<std::string> Source = Options.UsesCvise
                                     ? runCvise(J.toolchain(), Before, F, Jobs)
                                     : runLlvmReduce(J.toolchain(), Before, F);
  if (!Source)
    return Source.takeError();
  if (Error E = S.attempt(Before.withSource(*Source),
                          Options.UsesCvise ? "C-Vise" : "llvm-reduce")
                    .takeError())
    return E;
  if (Error E = reduceSource(S);
      E || S.best().Source.size() < Before.Source.size())
    return E;
  return S.attempt(Before, "undo").takeError();
}

Expected<std::optional<Reduced>> Reduction::run() {
  if (F.Site.OverflowsStack)
    S.sampleUnits();
  const std::function<Error()> Steps[] = {
      [&] { return settleLoad(); },
      [&] { return settleCalls(); },
      [&] { return inlineHeaders(); },
      [&] { return reduceSource(S); },
      [&] { return expandMacros(); },
      [&] { return S.best().MustLoad ? Error::success() : S.run(Flags); },
      [&] { return runOtherReducers(); },
      [&] { return S.best().MustLoad ? Error::success() : polishSource(S); }};
  for (const auto &Step : Steps)
    if (Error E = Step())
      return E;

  // What counts is the file that the user gets.
  Expected<Case> Saved = parseCase(S.best().text(), S.best().Lang);
  if (!Saved)
    return Saved.takeError();
  Saved->Folder = S.best().Folder;
  Saved->FileName = S.best().FileName;
  Saved->Companions = S.best().Companions;
  Expected<Verdict> V = J.judge(*Saved, {.Only = F.Kind, .TrustsCalls = true});
  if (!V)
    return V.takeError();
  if (const Finding *Shown = V->find(F.signature()))
    return Reduced{std::move(*Saved), *Shown, Restriction};
  return std::nullopt;
}

Expected<Reduced> reduceCase(const Case &C, const Finding &F,
                             ArrayRef<Judge *> Judges,
                             const ReduceOptions &Options) {
  ArrayRef<double> Limits = HangLimits;
  for (double Limit :
       F.Kind == FindingKind::Hang ? Limits : Limits.take_back()) {
    Expected<std::optional<Reduced>> Result =
        Reduction(C.replaying(F.Input), F, Judges, Limit, Options).run();
    if (!Result)
      return Result.takeError();
    if (*Result)
      return std::move(**Result);
    if (Options.Stop && Options.Stop())
      break;
  }
  return Reduced{C.replaying(F.Input), F};
}

} // namespace bpfhunt
