#include "reducers/bisect/Releases.h"

#include "harness/failure/Signatures.h"
#include "harness/process/Interrupt.h"
#include "harness/support/Text.h"
#include "harness/toolchain/Invocation.h"
#include "harness/toolchain/Probes.h"
#include "reducers/bisect/Stages.h"

#include "llvm/ADT/StringExtras.h"

namespace bpfhunt {

StringRef nameOf(Standing S) {
  static constexpr StringRef Names[] = {"bad", "good", "declined", "other",
                                        "unjudged"};
  return Names[static_cast<size_t>(S)];
}

/// Whether two findings of one kind, from two builds, may be one defect.
static bool mayBeSame(const Finding &A, const Finding &B) {
  StringRef X = A.Signature, Y = B.Signature;
  switch (A.Is) {
  case Kind::Crash:
  case Kind::Hang:
  case Kind::Memory: {
    // Frames move, and only newer releases name the optimizer's passes.
    StringRef PassX = between(X, " in pass '", "'"),
              PassY = between(Y, " in pass '", "'");
    return X.starts_with(StackOverflow) == Y.starts_with(StackOverflow) &&
           (PassX.empty() || PassY.empty() || PassX == PassY);
  }
  case Kind::Verifier:
    // Passes and opcodes are renamed.
    return X.split(" after ").first.split(" on ").first ==
           Y.split(" after ").first.split(" on ").first;
  case Kind::WrongCode:
    // One piece of wrong code may trap or return a wrong value.
    return true;
  default:
    return false;
  }
}

const Finding *counterpartOf(const Finding &F, const Verdict &V) {
  if (const Finding *Same = V.find(F.Signature))
    return Same;
  for (const Finding &Other : V.Findings)
    if (Other.Is == F.Is && mayBeSame(F, Other))
      return &Other;
  return nullptr;
}

/// Whether the front end takes \p C, and what follows it does not.
static Expected<bool> backEndDeclines(Compiler &Compile, const Case &C) {
  std::optional<Case> Start = stopAfter(C, Stage::FrontEnd);
  if (!Start || llvm::errorToBool(checkTools(Compile.toolchain(), C)))
    return false;
  Expected<Compilation> Read = Compile.compile(*Start);
  if (!Read)
    return Read.takeError();
  if (!Read->succeeded())
    return false;
  Expected<Compilation> Whole = Compile.compile(C);
  if (!Whole)
    return Whole.takeError();
  return !Whole->succeeded() &&
         !containsAny(Whole->Process.Stderr,
                      {"Unknown command line", "Broken module",
                       "Broken function", "does not verify"});
}

Expected<ReleaseVerdict> judgeRelease(Judge &J, const Case &C, const Finding &F,
                                      double CpuSeconds) {
  Expected<Verdict> V = J.judge(C, {.CpuSeconds = CpuSeconds});
  if (!V)
    return V.takeError();
  const Toolchain &T = J.toolchain();
  if (const Finding *Same = counterpartOf(F, *V))
    return ReleaseVerdict{T, Standing::Bad, Same->Signature};
  if (!V->Findings.empty()) {
    const Finding &First = V->Findings.front();
    // Every oracle runs on every object, so only a failed compile hides one.
    return ReleaseVerdict{
        T, isCompileFailure(First.Is) ? Standing::Other : Standing::Good,
        First.Signature};
  }
  if (!V->Refusal)
    return ReleaseVerdict{T, Standing::Good};
  Expected<bool> Declines = backEndDeclines(J.compiler(), C);
  if (!Declines)
    return Declines.takeError();
  return ReleaseVerdict{T, *Declines ? Standing::Declined : Standing::Unjudged,
                        V->Reason};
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

std::string listReleases(ArrayRef<ReleaseVerdict> Row, Standing Is) {
  std::vector<std::pair<unsigned, unsigned>> Ranges;
  for (const ReleaseVerdict &R : Row) {
    if (R.Is != Is)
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
    if (R.Is == Standing::Other || R.Is == Standing::Unjudged)
      continue;
    bool Bad = R.Is == Standing::Bad;
    unsigned Release = R.On.Release;
    if (!Before && Bad)
      Events.push_back(formatv("already in {0}", Release));
    else if (Before && Bad != (Before->Is == Standing::Bad))
      Events.push_back(
          (Bad ? "broke " : "fixed ") +
          (Release <= Before->On.Release + 1
               ? formatv("in {0}", Release).str()
               : formatv("after {0} and by {1}", Before->On.Release, Release)
                     .str()));
    Before = &R;
  }
  if (Before && Before->Is == Standing::Bad)
    Events.push_back(formatv("not fixed in {0}", Before->On.Release));
  return llvm::join(Events, ", ");
}

} // namespace bpfhunt
