// Asks Z3 for an input that takes a run's path up to a comparison, and then
// gives that the other result. Its limits count work, so its answers repeat.

#ifndef BPFHUNT_HARNESS_ORACLES_EFFECTS_SOLVER_H
#define BPFHUNT_HARNESS_ORACLES_EFFECTS_SOLVER_H

#include "harness/machines/reference/Executor.h"
#include "harness/oracles/effects/Invert.h"

namespace z3 {
class context; // NOLINT(readability-identifier-naming): Z3's own name.
} // namespace z3

namespace bpfhunt::effects {

class Solver {
public:
  Solver();
  ~Solver();

  /// Only the inputs of the comparison itself may change, and none of those at
  /// \p Pinned. Adds what it costs to \p Work.
  std::optional<Assignments> flip(const ref::Run &Run,
                                  const ref::Comparison &Which,
                                  const llvm::DenseSet<uint64_t> &Pinned,
                                  bool LittleEndian, uint64_t &Work);

private:
  /// Made when it is first needed.
  std::unique_ptr<z3::context> Context;
};

} // namespace bpfhunt::effects

#endif
