#include "fuzzers/campaign/ChangeSeeker.h"

namespace bpfhunt {

static constexpr size_t MaxLineages = 64, MaxParents = 16, MinCases = 10;
/// The share of mutants among the cases, while changes are rare.
static constexpr double MutantPercent = 60;
/// Where this share of a family's fresh cases changes, mutants have nothing to
/// add.
static constexpr double AmpleChanges = 0.3;

ChangeSeeker::ChangeSeeker(std::unique_ptr<CaseSource> Fresh,
                           const RunRecord &Record,
                           std::vector<const Family *> Families,
                           const Capabilities &Supported)
    : Fresh(std::move(Fresh)),
      Mutator(std::move(Families), Supported, /*FreshPercent=*/0),
      Supported(Supported),
      Seed(Record.Seed ^ (Record.NextCase + Record.Shard)) {}

Expected<std::optional<Candidate>> ChangeSeeker::next(Tally &Count) {
  std::unique_lock Guard(Lock);
  Choices Dice = Choices::fromSeed(Seed);
  Seed = Dice.bits();
  std::vector<const Pool *> Stocked;
  for (const auto &[Name, P] : Pools)
    if (!P.Lineages.empty())
      Stocked.push_back(&P);
  const Pool *From = Stocked.empty() ? nullptr : Dice.pick(Stocked);
  double Rarity =
      From ? 1 - std::min(1.0, double(From->FreshChanges) /
                                   double(From->FreshCases + MinCases) /
                                   AmpleChanges)
           : 0;
  if (!Dice.chance(static_cast<unsigned>(MutantPercent * Rarity))) {
    Guard.unlock();
    return Fresh->next(Count);
  }
  // Of two parents the quicker is taken, so the lineage sheds what the change
  // does not need.
  const std::vector<Lineage> &Lineages = From->Lineages;
  size_t Index = Dice.below(Lineages.size());
  const Parent &One = Dice.pick(Lineages[Index]),
               &Other = Dice.pick(Lineages[Index]);
  std::string Entry = (One.Seconds < Other.Seconds ? One : Other).Entry;
  Guard.unlock();

  for (uint64_t Edits = Dice.between(1, 3); Edits--;)
    Entry = Mutator.mutate(Entry, Dice.bits());
  Expected<std::optional<Candidate>> Mutant = decodeEntry(Entry, Supported);
  if (Mutant && *Mutant) {
    (*Mutant)->Number = Unnumbered;
    (*Mutant)->Lineage = Index;
  }
  return Mutant;
}

void ChangeSeeker::finished(const Candidate &C, const Yield &Result) {
  Fresh->finished(C, Result);
  if (!C.From)
    return;
  std::lock_guard Guard(Lock);
  auto &[Lineages, FreshCases, FreshChanges] = Pools[C.From->Name];
  FreshCases += !C.Lineage;
  FreshChanges += !C.Lineage && Result.IsChanged;
  if (!Result.IsChanged || Result.IsStale)
    return;
  Parent New{printChoices(*C.From, C.Choices), Result.Seconds};
  if (C.Lineage) {
    Lineage &Own = Lineages[*C.Lineage];
    (Own.size() < MaxParents ? Own.emplace_back() : Own[Seed % MaxParents]) =
        std::move(New);
  } else {
    (Lineages.size() < MaxLineages
         ? Lineages.emplace_back()
         : Lineages[Seed % MaxLineages]) = {std::move(New)};
  }
}

} // namespace bpfhunt
