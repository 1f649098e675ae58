// What LLVM's language reference says that operations on integers give. A bit
// of a result is known only if it is the same for all values of the unknown
// bits of the operands. Addresses and terms are the caller's business.

#ifndef BPFHUNT_HARNESS_MACHINES_REFERENCE_ARITHMETIC_H
#define BPFHUNT_HARNESS_MACHINES_REFERENCE_ARITHMETIC_H

#include "harness/machines/reference/Bytecode.h"

namespace bpfhunt::ref {

/// For an operation from Add to Xor. Nothing if it is undefined behaviour.
std::optional<Value> calculate(const Operation &Op, const Value &A,
                               const Value &B);
Value compare(const Operation &Op, const Value &A, const Value &B);
/// For an operation from ZExt to Freeze.
Value convert(const Operation &Op, const Value &A);

} // namespace bpfhunt::ref

#endif
