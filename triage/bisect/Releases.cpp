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

Expected<ReleaseVerdict> judgeRelease(Judge &J, const Case &C, const Finding &F,
                                      double CpuSeconds) {
  Expected<Verdict> V =
      J.judge(standingAlone(C, F), {.CpuSeconds = CpuSeconds});
  if (!V)
    return V.takeError();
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

Expected<ReleaseMatrix> ReleaseMatrix::create(ArrayRef<Toolchain> Own) {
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

Expected<std::vector<ReleaseVerdict>>
ReleaseMatrix::judge(const Case &C, const Finding &F, double CpuSeconds) {
  std::vector<ReleaseVerdict> Row;
  for (const std::unique_ptr<Judge> &J : Judges)
    if (Error E =
            judgeRelease(*J, C, F, CpuSeconds).moveInto(Row.emplace_back()))
      return E;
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
          (Bad ? "broke " : "fixed ") +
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
