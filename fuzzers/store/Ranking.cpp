#include "fuzzers/store/Ranking.h"

#include "triage/bisect/Rejection.h"

#include "llvm/ADT/STLExtras.h"

namespace bpfhunt {

/// Silent faults do the most harm; a verifier's complaint may do none.
static constexpr FindingKind ByHarm[] = {
    FindingKind::WrongCode, FindingKind::Core,    FindingKind::Object,
    FindingKind::Load,      FindingKind::Btf,     FindingKind::Assembly,
    FindingKind::Crash,     FindingKind::Fatal,   FindingKind::Hang,
    FindingKind::Memory,    FindingKind::Verifier};

/// How far the case is from what BPF programs are made of.
static unsigned remoteness(const StoredFinding &F) {
  enum { PlainC, RareFlags, Cxx, IR, Deep, VerifiersLimit };

  if (mayBeVerifiersLimit(F.What, F.Shown.Releases))
    return VerifiersLimit;
  if (F.Depth)
    return Deep;
  if (F.Lang != Language::C)
    return IR;
  std::optional<Case> C = llvm::expectedToOptional(
      parseCase(StringRef(F.Reduced).split('\n').first, F.Lang));
  if (!C)
    return RareFlags;
  CompileOptions Options = C->options();
  return Options.IsCxx                                      ? Cxx
         : Options.HasInternalFlags || Options.Level == "0" ? RareFlags
                                                            : PlainC;
}

void rankFindings(std::vector<StoredFinding> &Findings) {
  std::multimap<std::tuple<Status, unsigned, const FindingKind *, std::string>,
                StoredFinding>
      Ranked;
  for (StoredFinding &F : Findings) {
    std::tuple Key(F.State, remoteness(F), llvm::find(ByHarm, F.What.Kind),
                   F.What.Cause);
    Ranked.emplace(std::move(Key), std::move(F));
  }
  llvm::move(llvm::make_second_range(Ranked), Findings.begin());
}

} // namespace bpfhunt
