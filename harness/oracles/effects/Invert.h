// Works back from a value that is wanted to the inputs that give it. It keeps
// all other operands as they were, so it is quick and may miss.

#ifndef BPFHUNT_HARNESS_ORACLES_EFFECTS_INVERT_H
#define BPFHUNT_HARNESS_ORACLES_EFFECTS_INVERT_H

#include "harness/machines/reference/Terms.h"

#include "llvm/ADT/DenseSet.h"

namespace bpfhunt::effects {

using Assignments = SmallVector<world::Assignment, 2>;

class Inverter {
public:
  /// The inputs at \p Pinned lead to memory, and may only become null.
  /// \p Random decides between operands.
  Inverter(const ref::Terms &Log, const llvm::DenseSet<uint64_t> &Pinned,
           world::Places &Names, uint64_t Random)
      : Log(Log), Pinned(Pinned), Names(Names), Random(Random) {}

  /// What makes the operands of the comparison \p Id differ by \p Distance.
  std::optional<Assignments> separate(ref::TermId Id, uint64_t Distance);

private:
  /// Makes the bits \p Mask of the term those of \p Wanted.
  bool solve(ref::TermId Id, uint64_t Wanted, uint64_t Mask);
  bool solveInput(const ref::Term &T, uint64_t Wanted, uint64_t Mask);
  bool solveOperand(const ref::Term &T, bool IsFirst, uint64_t Wanted,
                    uint64_t Mask);
  bool solveComparison(const ref::Term &T, bool Wanted);
  bool solveDistance(const ref::Term &T, uint64_t Distance);
  /// Tries both operands, in a random order.
  bool either(function_ref<bool(bool IsFirst)> Try);

  const ref::Terms &Log;
  const llvm::DenseSet<uint64_t> &Pinned;
  world::Places &Names;
  uint64_t Random;
  unsigned Budget = 0;
  Assignments Found;
};

/// Whether the comparison \p Code holds when its first operand is the second
/// plus \p Distance, which is -1, 0 or 1.
bool holdsAt(ref::Opcode Code, int Distance);

} // namespace bpfhunt::effects

#endif
