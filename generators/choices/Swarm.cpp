#include "generators/choices/Swarm.h"

#include "llvm/ADT/STLExtras.h"

namespace bpfhunt {

/// A defect that needs two constructs to meet shows only where both are dense.
constexpr unsigned StressedPercent = 15, StressFactor = 8;

static bool isAvailable(const Feature &F, const Capabilities &Supported) {
  return !F.Needs || Supported.has(*F.Needs);
}

std::vector<StringRef> featureNames(ArrayRef<Feature> Table,
                                    const Capabilities &Supported) {
  std::vector<StringRef> Names;
  for (const Feature &F : Table)
    if (isAvailable(F, Supported))
      Names.push_back(F.Name);
  return Names;
}

Swarm::Swarm(Choices &Source, ArrayRef<Feature> Table,
             const Capabilities &Supported)
    : Source(Source) {
  Choices::Scope All(Source, "features");
  for (const Feature &F : Table) {
    unsigned Percent = isAvailable(F, Supported) ? F.Percent : 0;
    size_t Level = Source.weighted({(100 - Percent) * 100,
                                    Percent * (100 - StressedPercent),
                                    Percent * StressedPercent});
    if (Level)
      On.insert(F.Name);
    if (Level > 1)
      Stressed.insert(F.Name);
  }
}

unsigned Swarm::emphasis(StringRef Name) const {
  if (!Name.empty() && !on(Name))
    return 0;
  return Stressed.count(Name) ? StressFactor : 1;
}

bool Swarm::chance(StringRef Name, unsigned Percent) {
  if (!Source.chance(weight(Name, Percent)))
    return false;
  use(Name);
  return true;
}

size_t Swarm::choose(ArrayRef<Option> Options) {
  SmallVector<unsigned, 24> Weights;
  for (const Option &O : Options)
    Weights.push_back(O.Feature.empty() || on(O.Feature) ? O.Weight : 0);
  size_t Index = Source.weighted(Weights);
  use(Options[Index].Feature);
  return Index;
}

void Swarm::require(StringRef Name) {
  On.insert(Name);
  use(Name);
}

void Swarm::use(StringRef Name) {
  auto Known = On.find(Name);
  if (Known != On.end() && !llvm::is_contained(Used, Name))
    Used.push_back(*Known);
}

} // namespace bpfhunt
