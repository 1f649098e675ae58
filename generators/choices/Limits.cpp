#include "generators/choices/Limits.h"

#include "llvm/ADT/STLExtras.h"

namespace bpfhunt {

/// What follows a field that ends below a limit lies across it.
constexpr unsigned BelowPercent = 70;

uint64_t nearLimit(Choices &Source, ArrayRef<unsigned> Limits, uint64_t Slack) {
  uint64_t Most = (uint64_t(1) << *llvm::max_element(Limits)) + Slack;
  uint64_t LessOne = Source.suggested([&](Choices &Dice) {
    uint64_t Limit = uint64_t(1) << Dice.pick(Limits);
    uint64_t Distance = Dice.magnitude(0, Slack);
    return (Dice.chance(BelowPercent) ? Limit - Distance : Limit + Distance) -
           1;
  });
  return LessOne % Most + 1;
}

} // namespace bpfhunt
