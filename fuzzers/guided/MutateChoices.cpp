#include "fuzzers/guided/MutateChoices.h"

namespace bpfhunt {

using Values = std::vector<uint64_t>;

enum Mutation { Graft, Tweak, Repeat, Delete };
static constexpr unsigned MutationWeights[] = {50, 30, 12, 8};

static std::optional<Span> pickSpan(const Choices &From, Choices &Dice,
                                    function_ref<bool(const Span &)> Suits) {
  std::vector<Span> Suitable;
  for (const Span &S : From.spans())
    if (S.Begin < S.End && (!S.InList || From.values()[S.Begin]) && Suits(S))
      Suitable.push_back(S);
  return Suitable.empty() ? std::nullopt : std::optional(Dice.pick(Suitable));
}

static Values spliced(Values All, uint32_t Begin, uint32_t End,
                      ArrayRef<uint64_t> With) {
  All.insert(All.erase(All.begin() + Begin, All.begin() + End), With.begin(),
             With.end());
  return All;
}

/// A span of \p Donor replaces one of its label, or joins that one's list.
static Values graft(const Choices &Host, const Choices &Donor, Choices &Dice) {
  std::optional<Span> New = pickSpan(Donor, Dice, [](auto &) { return true; });
  std::optional<Span> Old = pickSpan(
      Host, Dice, [&](const Span &S) { return New && S.Label == New->Label; });
  if (!Old)
    return Donor.values();
  bool Joins = Old->InList && Dice.chance(50);
  return spliced(
      Host.values(), Old->Begin, Joins ? Old->Begin : Old->End,
      ArrayRef(Donor.values()).slice(New->Begin, New->End - New->Begin));
}

static Values tweak(Values All, Choices &Dice) {
  uint64_t &One = All[Dice.below(All.size())];
  One = Dice.pick({One + 1, One - 1, One * 2, uint64_t(0), Dice.bits()});
  return All;
}

std::optional<ChoiceEntry> ChoiceMutator::parse(StringRef Entry) const {
  std::optional<ChoiceEntry> Parsed = parseChoices(Entry);
  return Parsed && llvm::is_contained(Families, Parsed->From) ? Parsed
                                                              : std::nullopt;
}

std::optional<Choices> ChoiceMutator::replay(const ChoiceEntry &Entry) const {
  Choices Source = Choices::replay(Entry.Values);
  if (llvm::errorToBool(Entry.From->Generate(Source, Supported).takeError()))
    return std::nullopt;
  return Source;
}

Choices ChoiceMutator::draw(const Family &From, uint64_t Seed) const {
  Choices Source = Choices::fromSeed(Seed);
  // The target meets the same error, and reports it.
  consumeError(From.Generate(Source, Supported).takeError());
  return Source;
}

std::string ChoiceMutator::mutate(StringRef Entry, uint64_t Seed) const {
  Choices Dice = Choices::fromSeed(Seed);
  std::optional<ChoiceEntry> Parsed = parse(Entry);
  std::optional<Choices> Parent;
  if (Parsed && !Dice.chance(FreshPercent))
    Parent = replay(*Parsed);
  if (!Parent) {
    const Family &From = *drawCase(Families, Seed, 0).From;
    return printChoices(From, draw(From, Dice.bits()).values());
  }

  const Family &From = *Parsed->From;
  const Values &Old = Parent->values();
  size_t What = Dice.weighted(MutationWeights);
  if (What == Graft)
    return printChoices(From, graft(*Parent, draw(From, Dice.bits()), Dice));
  std::optional<Span> Element =
      pickSpan(*Parent, Dice, [](const Span &S) { return S.InList; });
  if (What == Tweak || !Element)
    return printChoices(From, tweak(Old, Dice));
  auto [Label, Begin, End, InList] = *Element;
  return printChoices(
      From, What == Delete ? spliced(Old, Begin, End, {})
                           : spliced(Old, Begin, Begin,
                                     ArrayRef(Old).slice(Begin, End - Begin)));
}

std::string ChoiceMutator::crossOver(StringRef Entry, StringRef Other,
                                     uint64_t Seed) const {
  std::optional<ChoiceEntry> A = parse(Entry), B = parse(Other);
  std::optional<Choices> Host, Donor;
  if (!A || !B || A->From != B->From || !(Host = replay(*A)) ||
      !(Donor = replay(*B)))
    return mutate(Entry, Seed);
  Choices Dice = Choices::fromSeed(Seed);
  return printChoices(*A->From, graft(*Host, *Donor, Dice));
}

} // namespace bpfhunt
