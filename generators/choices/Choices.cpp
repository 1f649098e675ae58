#include "generators/choices/Choices.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace bpfhunt {

Choices Choices::fromSeed(uint64_t Seed) {
  Choices Source;
  Source.State = Seed;
  return Source;
}

Choices Choices::replay(std::vector<uint64_t> Values) {
  Choices Source;
  Source.Given = std::move(Values);
  return Source;
}

// SplitMix64, which gives the same numbers with every standard library.
uint64_t Choices::random() {
  uint64_t Z = *State += 0x9e3779b97f4a7c15;
  Z = (Z ^ (Z >> 30)) * 0xbf58476d1ce4e5b9;
  Z = (Z ^ (Z >> 27)) * 0x94d049bb133111eb;
  return Z ^ (Z >> 31);
}

uint64_t Choices::next(function_ref<uint64_t()> Fresh) {
  if (State)
    return Fresh();
  return Made.size() < Given.size() ? Given[Made.size()] : 0;
}

uint64_t Choices::record(uint64_t Value) {
  Made.push_back(Value);
  return Value;
}

uint64_t Choices::below(uint64_t Count) {
  assert(Count && "nothing to choose from");
  return record(next([&] { return random(); }) % Count);
}

uint64_t Choices::between(uint64_t Low, uint64_t High) {
  return Low + below(High - Low + 1);
}

uint64_t Choices::magnitude(uint64_t Low, uint64_t High) {
  uint64_t Range = High - Low;
  uint64_t Value = next([&] {
    unsigned Width = random() % (std::bit_width(Range) + 1);
    if (Width == 0)
      return uint64_t(0);
    uint64_t Least = uint64_t(1) << (Width - 1);
    return Least + random() % std::min(Least, Range - Least + 1);
  });
  return Low + record(Value <= Range ? Value : Value % (Range + 1));
}

uint64_t Choices::bits() {
  return record(next([&] { return random(); }));
}

uint64_t Choices::suggested(function_ref<uint64_t(Choices &)> Suggest) {
  return record(next([&] {
    Choices Aside = fromSeed(random());
    return Suggest(Aside);
  }));
}

bool Choices::chance(unsigned Percent) {
  uint64_t Value = next([&] { return random() % 100 < Percent; });
  return record(Percent && Value % 2);
}

size_t Choices::weighted(ArrayRef<unsigned> Weights) {
  uint64_t Total = std::accumulate(Weights.begin(), Weights.end(), uint64_t(0));
  assert(Total && "nothing to choose from");
  size_t Index = next([&] {
    size_t I = 0;
    for (uint64_t Point = random() % Total; Point >= Weights[I]; ++I)
      Point -= Weights[I];
    return I;
  });
  Index %= Weights.size();
  if (Weights[Index])
    return record(Index);
  record(0);
  return llvm::find_if(Weights, [](unsigned W) { return W != 0; }) -
         Weights.begin();
}

void Choices::repeat(StringRef Label, unsigned Min, unsigned Average,
                     unsigned Max, function_ref<void()> Element) {
  unsigned Extra = Average > Min ? Average - Min : 0;
  // A list ends at its second setback, so few are much shorter than average.
  unsigned Setbacks = 0;
  auto GoesOn = [&](unsigned Count) {
    while (Count >= Min && random() % (Extra + 2) < 2)
      if (++Setbacks >= 2)
        return false;
    return true;
  };
  // Required elements and the end of a full list take a choice too, so that
  // deleting an element leaves the others aligned.
  for (unsigned Count = 0;; ++Count) {
    Scope Each(*this, Label);
    Spans.back().InList = true;
    bool Wanted = next([&] { return GoesOn(Count); }) % 2;
    if (!record(Count < Min || (Wanted && Count < Max)))
      return;
    Element();
  }
}

Choices::Scope::Scope(Choices &Source, StringRef Label)
    : Source(Source), Index(Source.Spans.size()) {
  auto Here = static_cast<uint32_t>(Source.Made.size());
  Source.Spans.push_back({Label, Here, Here});
}

Choices::Scope::~Scope() { Source.Spans[Index].End = Source.Made.size(); }

} // namespace bpfhunt
