#include "fuzzers/guided/GuidedSource.h"

#include "fuzzers/guided/MutateFlags.h"
#include "harness/toolchain/process/Process.h"

#include "llvm/Config/llvm-config.h"

namespace bpfhunt {

/// Each strategy's share of the time if all yield alike. Its yield may make
/// that so many times larger or smaller.
static constexpr std::pair<Strategy, double> Shares[] = {
    {Strategy::Generate, 0.55},
    {Strategy::MutateChoices, 0.22},
    {Strategy::MutateFlags, 0.08},
    {Strategy::MutateIR, 0.15}};
static constexpr double MaxShareFactor = 1.6;

/// Before so many cases have been generated, every signal looks rare.
static constexpr uint64_t GeneratedFirst = 500;

static constexpr unsigned CrossOverPercent = 25, MaxEdits = 3;
/// One process makes this many mutants of a case in IR.
static constexpr unsigned Litter = 8;
static constexpr double MutatorSeconds = 2;

/// A hit that is unlike any before is worth as much as ten new blocks of the
/// backend.
static constexpr double NewHitWorth = 100;

GuidedSource::GuidedSource(std::unique_ptr<CaseSource> Fresh,
                           const RunRecord &Record, GuidedPlan ThePlan)
    : Fresh(std::move(Fresh)), Plan(std::move(ThePlan)),
      Mutator(Plan.Families, Plan.Supported, /*FreshPercent=*/0),
      // The mutator prints the dialect of the LLVM that it is linked with.
      MutatesIR(Record.Tools.Release >= LLVM_VERSION_MAJOR &&
                llvm::is_contained(Record.Generators, "ir")),
      Seed(Record.Seed + Record.Shard + Record.Count.Cases),
      Cases(Record.Count.Cases), Parents(Plan.Blocks) {}

/// The strategy that is furthest behind its share. Lock is held.
Strategy GuidedSource::mostBehind() {
  if (Judged < std::min(GeneratedFirst, Plan.Limit.value_or(UINT64_MAX) / 2))
    return Strategy::Generate;
  return std::ranges::min(ArrayRef(Shares).drop_back(!MutatesIR), {},
                          [&](auto Entry) {
                            auto [Way, Share] = Entry;
                            return Yields.seconds(Way) / Share /
                                   std::clamp(Yields.relativeRate(Way),
                                              1 / MaxShareFactor,
                                              MaxShareFactor);
                          })
      .first;
}

Expected<std::optional<Candidate>> GuidedSource::mutateChoices(Choices &Dice) {
  std::unique_lock Guard(Lock);
  std::shared_ptr<const Parent> Host =
      Parents.pick(Dice, [](const Parent &P) { return P.From != nullptr; });
  if (!Host)
    return std::nullopt;
  std::shared_ptr<const Parent> Donor;
  if (Dice.chance(CrossOverPercent))
    Donor = Parents.pick(Dice, [&](const Parent &P) {
      return P.From == Host->From && &P != Host.get();
    });
  Guard.unlock();

  std::string Entry = Host->Entry;
  if (Donor)
    Entry = Mutator.crossOver(Entry, Donor->Entry, Dice.bits());
  else
    for (uint64_t Edits = Dice.magnitude(1, MaxEdits); Edits--;)
      Entry = Mutator.mutate(Entry, Dice.bits());
  return decodeEntry(Entry, Plan.Supported);
}

/// A mutator that crashes or hangs only gives fewer mutants.
Error GuidedSource::refillMutatedIR(const Parent &From, uint64_t Seed) {
  Expected<std::optional<Candidate>> C =
      decodeEntry(From.Entry, Plan.Supported);
  if (!C || !*C)
    return C.takeError();
  Expected<std::unique_ptr<ScratchFolder>> Scratch = ScratchFolder::create();
  if (!Scratch)
    return Scratch.takeError();
  std::string Path = (*Scratch)->file("parent.ll");
  if (Error E = writeFile(Path, (*C)->Made.Input.text()))
    return E;
  ProcessSpec Spec{{resourcePath("mutate-ir"), Path, std::to_string(Seed),
                    std::to_string(Litter)}};
  if (Plan.Supported.has(Capability::Gotox))
    Spec.Arguments.push_back("gotox");
  Spec.Limit.CpuSeconds = MutatorSeconds;
  Expected<ProcessResult> Made = runProcess(Spec);
  if (!Made)
    return Made.takeError();
  std::lock_guard Guard(Lock);
  for (StringRef Rest = Made->Stdout; Rest.contains('\0');
       Rest = Rest.split('\0').second)
    MutatedIR.push_back(Rest.split('\0').first.str());
  return Error::success();
}

Expected<std::optional<Candidate>> GuidedSource::mutateIR(Choices &Dice) {
  std::unique_lock Guard(Lock);
  if (std::shared_ptr<const Parent> From =
          MutatedIR.empty() ? Parents.pick(Dice,
                                           [](const Parent &P) {
                                             return P.Lang == Language::IR;
                                           })
                            : nullptr) {
    Guard.unlock();
    if (Error E = refillMutatedIR(*From, Dice.bits()))
      return E;
    Guard.lock();
  }
  if (MutatedIR.empty())
    return std::nullopt;
  std::string Entry = std::move(MutatedIR.back());
  MutatedIR.pop_back();
  Guard.unlock();
  return decodeEntry(Entry, Plan.Supported);
}

Expected<std::optional<Candidate>> GuidedSource::mutateFlags(Choices &Dice) {
  std::unique_lock Guard(Lock);
  // A case that fails would fail again, and have no choices left to shrink.
  std::shared_ptr<const Parent> Host = Parents.pick(Dice, [](const Parent &P) {
    return P.IsClean && !isMachineLevel(P.Lang);
  });
  Guard.unlock();
  if (!Host)
    return std::nullopt;
  Expected<std::optional<Candidate>> C =
      decodeEntry(Host->Entry, Plan.Supported, Host->Lang);
  if (!C || !*C)
    return C;
  return Candidate{{withMoreFlags(std::move((*C)->Made.Input), Dice)}};
}

Expected<std::optional<Candidate>> GuidedSource::next(Tally &Count) {
  std::unique_lock Guard(Lock);
  if (!Failure.empty())
    return makeError(Failure);
  if (Plan.Limit && Cases++ >= *Plan.Limit)
    return std::nullopt;
  Choices Dice = Choices::fromSeed(Seed);
  Seed = Dice.bits();
  Strategy Way = mostBehind();
  Guard.unlock();

  while (Way != Strategy::Generate) {
    Expected<std::optional<Candidate>> Mutant =
        Way == Strategy::MutateIR      ? mutateIR(Dice)
        : Way == Strategy::MutateFlags ? mutateFlags(Dice)
                                       : mutateChoices(Dice);
    if (!Mutant)
      return Mutant;
    if (*Mutant) {
      (*Mutant)->By = Way;
      (*Mutant)->Number = Unnumbered;
      (*Mutant)->Origin =
          Way == Strategy::MutateFlags ? "mutated-flags" : "mutated-ir";
      return Mutant;
    }
    // A strategy with nothing to work on forfeits a turn.
    constexpr double TurnSeconds = 0.05;
    Guard.lock();
    Yields.add(Way, TurnSeconds, 0);
    Way = mostBehind();
    Guard.unlock();
  }
  return Fresh->next(Count);
}

void GuidedSource::finished(const Candidate &C, const Yield &Result) {
  std::lock_guard Guard(Lock);
  double Novelty = Parents.add(C, Result);
  Yield Valued = Result;
  // The first cases show everything for the first time, whatever they are.
  if (++Judged > GeneratedFirst)
    Valued.Gain = Novelty + NewHitWorth * Result.NewHits;
  Yields.add(C.By, Result.Seconds, Valued.Gain);
  if (C.By == Strategy::Generate)
    Fresh->finished(C, Valued);
  if (Novelty > 0 && !Plan.Corpus.empty() && Failure.empty())
    Failure = toString(saveEntry(Plan.Corpus, C));
}

uint64_t GuidedSource::blocks() {
  std::lock_guard Guard(Lock);
  return Parents.backendBlocks();
}

} // namespace bpfhunt
