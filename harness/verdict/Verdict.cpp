#include "harness/verdict/Verdict.h"

namespace bpfhunt {

StringRef nameOf(Outcome O) {
  static constexpr StringRef Names[] = {"ok", "finding", "unsupported",
                                        "invalid"};
  return Names[static_cast<size_t>(O)];
}

StringRef nameOf(Change C) {
  static constexpr StringRef Names[] = {"same", "changed", "unread",
                                        "unsteady"};
  return Names[static_cast<size_t>(C)];
}

void OracleResult::add(Finding F) {
  auto Same = llvm::find_if(Findings, [&](const Finding &Old) {
    return Old.Cause == F.Cause && Old.signature() == F.signature();
  });
  if (Same == Findings.end())
    return Findings.push_back(std::move(F));
  llvm::append_range(Same->Symbols, F.Symbols);
  Same->Places.merge(F.Places);
}

void OracleResult::skip(Skip Why) {
  if (!Skipped || (Why.Refusal && !Skipped->Refusal))
    Skipped = std::move(Why);
}

Outcome Verdict::outcome() const {
  return Findings.empty() ? Refusal.value_or(Outcome::Ok) : Outcome::Finding;
}

void Verdict::record(StringRef Oracle, ArrayRef<FindingKind> Kinds,
                     OracleResult R) {
  if (R.Skipped && R.Skipped->Refusal && !Refusal) {
    Refusal = R.Skipped->Refusal;
    Reason = R.Skipped->Detail.empty() ? R.Skipped->Reason : R.Skipped->Detail;
  }
  Oracles.push_back({Oracle.str(), Kinds, !R.Findings.empty(),
                     std::move(R.Skipped), std::move(R.Coverage)});
  llvm::move(R.Findings, std::back_inserter(Findings));
}

template <typename Predicate>
static const Finding *findIf(ArrayRef<Finding> Findings, Predicate Holds) {
  const Finding *Found = llvm::find_if(Findings, Holds);
  return Found == Findings.end() ? nullptr : Found;
}

const Finding *Verdict::find(StringRef Signature) const {
  return findIf(Findings,
                [&](const Finding &F) { return F.signature() == Signature; });
}

const Finding *Verdict::find(FindingKind Kind) const {
  return findIf(Findings, [&](const Finding &F) { return F.Kind == Kind; });
}

const Finding *Verdict::keeps(const Finding &F) const {
  const Finding *Same = find(F.signature());
  return Same && (!F.IsRegression ||
                  (Same->IsRegression &&
                   Same->IsBesideOldDefect <= F.IsBesideOldDefect))
             ? Same
             : nullptr;
}

const Finding *Verdict::compileFailure() const {
  return findIf(Findings,
                [](const Finding &F) { return isCompileFailure(F.Kind); });
}

const Finding *Verdict::explanationOf(const Finding &F) const {
  if (F.Kind != FindingKind::WrongCode || !F.Mend.Fault.empty())
    return nullptr;
  return findIf(Findings, [&](const Finding &Other) {
    return Other.Kind == FindingKind::Core &&
           llvm::any_of(Other.Symbols, [&](const std::string &Holder) {
             return llvm::is_contained(F.Symbols, Holder);
           });
  });
}

std::string Verdict::gapFor(std::optional<FindingKind> Kind) const {
  if (const Finding *Failure = compileFailure())
    return "another failure hides it: " + Failure->signature();
  if (const Finding *Relocation = find(FindingKind::Core);
      Relocation && HasExplainedWrongCode && Kind == FindingKind::WrongCode)
    return "it is now put down to a relocation: " + Relocation->signature();
  std::string NothingToJudge;
  bool Judged = false;
  for (const OracleReport &R : Oracles) {
    bool IsForKind = !Kind || llvm::is_contained(R.Kinds, *Kind);
    if (R.hasGap() && (IsForKind || &R == &Oracles.front()))
      return R.Skipped->describe();
    if (IsForKind && !R.applies() && NothingToJudge.empty())
      NothingToJudge = R.Skipped->Reason;
    Judged |= IsForKind && R.applies();
  }
  return Judged                   ? ""
         : NothingToJudge.empty() ? "no oracle ran"
                                  : NothingToJudge;
}

bool Verdict::isBackendLimit() const {
  return !Oracles.empty() && Oracles.front().Skipped &&
         Oracles.front().Skipped->IsBackendLimit;
}

} // namespace bpfhunt
