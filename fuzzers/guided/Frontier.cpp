#include "fuzzers/guided/Frontier.h"

#include "fuzzers/corpus/Corpus.h"

namespace bpfhunt {

/// By source: what a new signal is worth, and how often one is picked.
static constexpr double Worth[] = {10, 1, 0.5, 0};
static constexpr unsigned PickWeights[] = {45, 20, 10, 25};

/// Of this many rare signals, the least tried gets the next mutant.
static constexpr unsigned Contenders = 4, MaxDraws = 32;

/// The mutants of a large case spend their time on what they have in common.
static constexpr size_t MaxParentBytes = 24 << 10;

Frontier::Source Frontier::sourceOf(Signal S) const {
  return S >= SignalCount                                      ? Defect
         : S >= CodeCounters                                   ? Output
         : S >= Blocks.IsGeneric.size() || Blocks.IsGeneric[S] ? Generic
                                                               : Backend;
}

Signal Frontier::signalOf(StringRef Hit) {
  return Hits.try_emplace(Hit, SignalCount + Hits.size()).first->second;
}

double Frontier::add(const Candidate &C, const Yield &Result) {
  const Case &Input = C.Made.Input;
  bool HasNewFlags = C.By == Strategy::MutateFlags;
  bool MayHold =
      Input.Source.size() <= MaxParentBytes &&
      (C.From ? !C.From->IsOpaque : Input.Lang == Language::IR || HasNewFlags);
  std::shared_ptr<const Parent> Own;
  double Gain = 0;
  std::vector<Signal> Signals = Result.Signals;
  for (StringRef Hit : Result.Hits)
    Signals.push_back(signalOf(Hit));
  for (Signal S : Signals) {
    Record &R = Records[S];
    if (!R.Sightings++) {
      Gain += Worth[sourceOf(S)];
      BackendBlocks += sourceOf(S) == Backend;
    }
    R.Generated += C.By == Strategy::Generate;
    if (R.Generated * GeneratedSightings >= Feedback::Sightings) {
      R.Holder.reset();
      continue;
    }
    // Most mutants of a case that fails do so alike. A case with new flags has
    // lost its choices, so it makes a poorer parent than its own.
    if (!MayHold || (!Result.IsClean && sourceOf(S) != Defect) ||
        (R.Holder && (HasNewFlags || R.Holder->Seconds <= Result.Seconds)))
      continue;
    if (!R.Holder)
      Rare[sourceOf(S)].push_back(S);
    if (!Own)
      Own = std::make_shared<Parent>(Parent{C.From, printEntry(C), Input.Lang,
                                            Result.Seconds, Result.IsClean});
    R.Holder = Own;
  }
  return Gain;
}

std::shared_ptr<const Parent>
Frontier::pick(Choices &Dice, function_ref<bool(const Parent &)> Suits) {
  auto Effort = [](const Record *R) {
    return (R->Tries + R->Sightings) * R->Holder->Seconds;
  };
  Record *Best = nullptr;
  size_t Wanted = Dice.weighted(PickWeights);
  for (unsigned Draws = 0, Met = 0; Draws < MaxDraws && Met < Contenders;) {
    // Where one source has nothing suitable, the next is asked.
    std::vector<Signal> &Among =
        Rare[(Wanted + Draws * Sources / MaxDraws) % Sources];
    if (Among.empty()) {
      ++Draws;
      continue;
    }
    Signal &Drawn = Among[Dice.below(Among.size())];
    Record &R = Records.find(Drawn)->second;
    if (!R.Holder) {
      Drawn = Among.back();
      Among.pop_back();
      continue;
    }
    ++Draws;
    if (!Suits(*R.Holder))
      continue;
    ++Met;
    if (!Best || Effort(&R) < Effort(Best))
      Best = &R;
  }
  if (!Best)
    return nullptr;
  ++Best->Tries;
  return Best->Holder;
}

} // namespace bpfhunt
