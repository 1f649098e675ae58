// Runs a program of the model as C's abstract machine would on BPF, and stops
// at the first thing that C leaves undefined.

#ifndef BPFHUNT_GENERATORS_MODEL_EVALUATOR_H
#define BPFHUNT_GENERATORS_MODEL_EVALUATOR_H

#include "generators/model/Program.h"
#include "harness/case/Call.h"

namespace bpfhunt {

enum class Fault {
  None,
  Overflow,    ///< Of signed arithmetic.
  ShiftAmount, ///< Negative, or not less than the width.
  BadOperand,  ///< A divisor of zero, or what a builtin is undefined for.
  BadIndex,
  BadAccess, ///< Outside an object, or a read of bits that have no value.
  Looping,   ///< A label was passed too often.
  TooLong,
  Unspecified, ///< A value is an address, or is left to the compiler.
  Stopped,     ///< By a trap or by reaching the unreachable.
};

struct Evaluation {
  Fault Failure = Fault::None;
  /// Where it failed: an expression or, for Looping, a label.
  Expr *Culprit = nullptr;
  Stmt *Label = nullptr;
  Function *Within = nullptr;
  /// At the width of the function's result, zero-extended.
  uint64_t Result = 0;
  /// For each argument, how many of its bytes the call could have touched.
  std::vector<uint64_t> Reached;
};

/// Runs the function that \p C names, on fresh globals.
Evaluation evaluate(const Program &P, const Call &C, bool BigEndian,
                    const TargetLayout &Target);

} // namespace bpfhunt

#endif
