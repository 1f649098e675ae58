#include "triage/bisect/Releases.h"

#include "harness/toolchain/process/Interrupt.h"

#include "harness/toolchain/Probes.h"
#include "triage/Identity.h"

#include "llvm/ADT/StringExtras.h"

namespace bpfhunt {

StringRef nameOf(Standing S) {
  static constexpr StringRef Names[] = {"bad", "good", "declined", "other",
                                        "unjudged"};
  return Names[static_cast<size_t>(S)];
}

Expected<ReleaseVerdict> judgeRelease(Judge &J, const Case &C, const Finding &F,
                                      double CpuSeconds) {
  Expected<Verdict> V = J.judge(C, {.CpuSeconds = CpuSeconds});
  if (!V)
    return V.takeError();
  const Toolchain &T = J.toolchain();
  if (const Finding *Same = counterpartOf(F, *V))
    return ReleaseVerdict{T, Standing::Bad, Same->signature()};
  if (const Finding *Failure = V->compileFailure())
    return ReleaseVerdict{T, Standing::Other, Failure->signature()};
  if (std::string Gap = V->gapFor(F.Kind); !Gap.empty())
    return ReleaseVerdict{
        T, V->isBackendLimit() ? Standing::Declined : Standing::Unjudged,
        V->Refusal ? V->Reason : Gap};
  return ReleaseVerdict{T, Standing::Good,
                        V->Findings.empty() ? "" : V->Findings[0].signature()};
}

Expected<ReleaseMatrix> ReleaseMatrix::create(ArrayRef<Toolchain> Toolchains) {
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
    if (R.Kind != Kind)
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
  return Text;
}

std::string describeHistory(ArrayRef<ReleaseVerdict> Row) {
  std::vector<std::string> Events;
  const ReleaseVerdict *Before = nullptr;
  for (const ReleaseVerdict &R : Row) {
    if (R.Kind == Standing::Other || R.Kind == Standing::Unjudged)
      continue;
    bool Bad = R.Kind == Standing::Bad;
    unsigned Release = R.On.Release;
    if (!Before && Bad)
      Events.push_back(formatv("already in {0}", Release));
    else if (Before && Bad != (Before->Kind == Standing::Bad))
      Events.push_back(
          (Bad ? "broke " : "fixed ") +
          (Release <= Before->On.Release + 1
               ? formatv("in {0}", Release).str()
               : formatv("after {0} and by {1}", Before->On.Release, Release)
                     .str()));
    Before = &R;
  }
  if (Before && Before->Kind == Standing::Bad)
    Events.push_back(formatv("not fixed in {0}", Before->On.Release));
  return llvm::join(Events, ", ");
}

} // namespace bpfhunt
