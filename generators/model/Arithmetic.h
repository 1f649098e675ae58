// C's integer operations on known values, and when they are undefined.

#ifndef BPFHUNT_GENERATORS_MODEL_ARITHMETIC_H
#define BPFHUNT_GENERATORS_MODEL_ARITHMETIC_H

#include "generators/model/Evaluator.h"

namespace bpfhunt {

using SignedWord = __int128;

/// The low \p Bits of \p Value, extended.
Word extend(Word Value, unsigned Bits, bool Signed);

/// \p Value converted to the scalar type \p T.
Word fit(Word Value, const Type *T);

struct Computation {
  /// Wrapped around if it overflowed.
  Word Value = 0;
  Fault Failure = Fault::None;
};

/// \p T is the type of the (left) operand.
Computation computeUnary(Op Operator, const Type *T, Word Operand);
Computation computeBinary(Op Operator, const Type *T, Word Left, Word Right);

} // namespace bpfhunt

#endif
