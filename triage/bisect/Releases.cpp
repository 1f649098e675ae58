#include "triage/bisect/Releases.h"

#include "harness/toolchain/process/Interrupt.h"

#include "harness/toolchain/Build.h"
#include "harness/toolchain/Probes.h"
#include "triage/Identity.h"
#include "triage/baseline/LoadComparison.h"
#include "triage/baseline/Losses.h"

#include "llvm/ADT/StringExtras.h"

namespace bpfhunt {

StringRef nameOf(Standing S) {
  static constexpr StringRef Names[] = {"bad", "good", "declined", "other",
                                        "unjudged"};
  return Names[static_cast<size_t>(S)];
}

std::string ReleaseVerdict::label() const {
  return std::to_string(On.Release) +
         (isOwnBuild() ? " (build " + On.Build.substr(0, 8) + ")" : "");
}

/// \p Rules gets the rules that the case breaks there, of the kind of \p F.
static Expected<ReleaseVerdict> judgeRelease(Judge &J, const Case &C,
                                             const Finding &F,
                                             double CpuSeconds,
                                             std::set<std::string> &Rules) {
  Expected<Verdict> V =
      J.judge(standingAlone(C, F), {.CpuSeconds = CpuSeconds});
  if (!V)
    return V.takeError();
  for (const Finding &Each : V->Findings)
    if (Each.Kind == F.Kind)
      Rules.insert(Each.Rule);
  const Toolchain &T = J.toolchain();
  if (const Finding *Same = counterpartOf(F, *V))
    return ReleaseVerdict{T, Standing::Bad, Same->signature()};
  Expected<bool> Lacks = F.IsLoss ? stillLacks(J, C, F, *V) : false;
  if (!Lacks)
    return Lacks.takeError();
  if (*Lacks)
    return ReleaseVerdict{T, Standing::Bad, F.signature()};
  if (const Finding *Failure = V->compileFailure())
    return ReleaseVerdict{T, Standing::Other, Failure->signature()};
  if (std::string Gap = V->gapFor(F.Kind); !Gap.empty())
    return ReleaseVerdict{
        T, V->isBackendLimit() ? Standing::Declined : Standing::Unjudged,
        V->Refusal ? V->Reason : Gap};
  return ReleaseVerdict{T, Standing::Good,
                        V->Findings.empty() ? "" : V->Findings[0].signature()};
}

Expected<ReleaseVerdict> judgeRelease(Judge &J, const Case &C, const Finding &F,
                                      double CpuSeconds) {
  std::set<std::string> Rules;
  return judgeRelease(J, C, F, CpuSeconds, Rules);
}

Expected<std::vector<Toolchain>>
ReleaseMatrix::listToolchains(ArrayRef<Toolchain> Own) {
  std::vector<Toolchain> Toolchains = installedToolchains();
  for (Toolchain T : Own) {
    if (llvm::any_of(Toolchains, [&](const Toolchain &Other) {
          return Other.RealClang == T.RealClang &&
                 (!T.IsScript || Other.Clang == T.Clang);
        }))
      continue;
    if (Error E = T.Build.empty() ? identifyBuild(T) : Error::success())
      return E;
    auto Later = llvm::find_if(Toolchains, [&](const Toolchain &Other) {
      return Other.Release > T.Release;
    });
    Toolchains.insert(Later, std::move(T));
  }
  return Toolchains;
}

Expected<ReleaseMatrix> ReleaseMatrix::create(ArrayRef<Toolchain> Own) {
  Expected<std::vector<Toolchain>> Toolchains = listToolchains(Own);
  if (!Toolchains)
    return Toolchains.takeError();
  return createFor(*Toolchains);
}

Expected<ReleaseMatrix>
ReleaseMatrix::createFor(ArrayRef<Toolchain> Toolchains) {
  ReleaseMatrix Matrix;
  for (const Toolchain &T : Toolchains) {
    Expected<std::unique_ptr<Judge>> J = Judge::create(T);
    if (!J)
      return J.takeError();
    Error NoBpf = requireBpf((*J)->compiler());
    if (NoBpf && interrupted())
      return NoBpf;
    if (!llvm::errorToBool(std::move(NoBpf)))
      Matrix.Judges.push_back(std::move(*J));
  }
  return Matrix;
}

const ReleaseVerdict *findRelease(ArrayRef<ReleaseVerdict> Row,
                                  const Toolchain &T) {
  const ReleaseVerdict *Found = llvm::find_if(Row, [&](const auto &V) {
    return V.On.Release == T.Release && V.On.Build == T.Build;
  });
  return Found == Row.end() ? nullptr : Found;
}

static Expected<bool> knowsEveryAttribute(Judge &J, const Case &C) {
  Artifacts Made(C, J.compiler());
  bool Knows = !Made.ignoresAttribute();
  if (Error E = Made.takeError())
    return E;
  return Knows;
}

/// A release that ignores an attribute of the source compiles another program,
/// so the first one that has the attribute has not regressed.
static Error discountIgnoredAttributes(ArrayRef<std::unique_ptr<Judge>> Judges,
                                       const Case &C,
                                       std::vector<ReleaseVerdict> &Row) {
  size_t FirstBad = llvm::find_if(Row,
                                  [](const ReleaseVerdict &V) {
                                    return V.Kind == Standing::Bad;
                                  }) -
                    Row.begin();
  for (size_t I = 0;
       C.Lang == Language::C && FirstBad < Row.size() && I < FirstBad; ++I) {
    if (Row[I].Kind != Standing::Good)
      continue;
    Expected<bool> Knows = knowsEveryAttribute(*Judges[I], C);
    if (!Knows || *Knows)
      return Knows.takeError();
    Expected<bool> BadKnows = knowsEveryAttribute(*Judges[FirstBad], C);
    if (!BadKnows || !*BadKnows)
      return BadKnows.takeError();
    Row[I] = {Row[I].On, Standing::Unjudged,
              "this release ignores an attribute of the source"};
  }
  return Error::success();
}

Expected<std::vector<ReleaseVerdict>>
ReleaseMatrix::judge(const Case &C, const Finding &F, double CpuSeconds,
                     ArrayRef<ReleaseVerdict> Earlier) {
  std::vector<ReleaseVerdict> Row;
  std::vector<std::set<std::string>> Rules(Judges.size());
  std::set<std::string> BesideIt;
  for (auto [J, Broken] : llvm::zip(Judges, Rules)) {
    if (const ReleaseVerdict *Old = findRelease(Earlier, J->toolchain()))
      Row.push_back(*Old);
    else if (Error E = judgeRelease(*J, C, F, CpuSeconds, Broken)
                           .moveInto(Row.emplace_back()))
      return E;
    if (Row.back().Kind == Standing::Bad)
      BesideIt.insert(Broken.begin(), Broken.end());
  }
  // A defect that never shows beside this one may have taken its place.
  for (auto [V, Broken] : llvm::zip(Row, Rules))
    for (const std::string &Rule : Broken)
      if (V.Kind == Standing::Good && !BesideIt.count(Rule))
        V = {V.On, Standing::Other, Rule};

  if (Error E = discountIgnoredAttributes(Judges, C, Row))
    return E;

  for (const ReleaseVerdict &Old : Earlier)
    if (!Old.isOwnBuild() && !findRelease(Row, Old.On))
      Row.insert(llvm::find_if(Row,
                               [&](const ReleaseVerdict &V) {
                                 return V.On.Release >= Old.On.Release;
                               }),
                 Old);
  return Row;
}

std::string listReleases(ArrayRef<ReleaseVerdict> Row, Standing Kind) {
  std::vector<std::pair<unsigned, unsigned>> Ranges;
  for (const ReleaseVerdict &R : Row) {
    if (R.Kind != Kind || R.isOwnBuild())
      continue;
    if (Ranges.empty() || R.On.Release > Ranges.back().second + 1)
      Ranges.push_back({R.On.Release, R.On.Release});
    Ranges.back().second = R.On.Release;
  }
  std::string Text;
  llvm::ListSeparator Comma;
  for (auto [First, Last] : Ranges)
    Text += StringRef(Comma).str() + std::to_string(First) +
            (First == Last ? "" : "-" + std::to_string(Last));
  for (const ReleaseVerdict &R : Row)
    if (R.Kind == Kind && R.isOwnBuild())
      Text += StringRef(Comma).str() + R.label();
  return Text;
}

std::string describeHistory(ArrayRef<ReleaseVerdict> Row) {
  std::vector<std::string> Events;
  const ReleaseVerdict *Before = nullptr;
  for (const ReleaseVerdict &R : Row) {
    if (R.Kind == Standing::Other || R.Kind == Standing::Unjudged)
      continue;
    bool Bad = R.Kind == Standing::Bad;
    if (!Before && Bad)
      Events.push_back("already in " + R.label());
    else if (Before && Bad != (Before->Kind == Standing::Bad))
      Events.push_back(
          (!Bad                                 ? "fixed "
           : Before->Kind == Standing::Declined ? "appeared "
                                                : "broke ") +
          (R.On.Release <= Before->On.Release + 1
               ? "in " + R.label()
               : "after " + Before->label() + " and by " + R.label()));
    Before = &R;
  }
  if (Before && Before->Kind == Standing::Bad)
    Events.push_back("not fixed in " + Before->label());
  return llvm::join(Events, ", ");
}

} // namespace bpfhunt
