// What FuzzMutate leaves alone. Each returns whether it found a place to
// change.

#ifndef BPFHUNT_FUZZERS_GUIDED_MUTATORS_H
#define BPFHUNT_FUZZERS_GUIDED_MUTATORS_H

#include "generators/choices/Choices.h"

namespace llvm {
class Module;
} // namespace llvm

namespace bpfhunt {

/// Wraps a type in a qualifier or a typedef, or points a pointer elsewhere.
/// Every size and offset stays true.
bool mutateDebugInfo(llvm::Module &M, Choices &Dice);

/// Changes an index of a CO-RE access, or what a query asks.
bool mutateCoreIntrinsic(llvm::Module &M, Choices &Dice);

/// Replaces an integer operand by a value on the limit of an encoding, or by
/// the result of one more operation on it.
bool mutateOperand(llvm::Module &M, Choices &Dice);

/// Passes an integer operand through a new function of any prototype.
bool passThroughCall(llvm::Module &M, Choices &Dice);

/// Computes the address of an access by a detour.
bool mutateAddress(llvm::Module &M, Choices &Dice);

/// Changes the alignment, volatility, ordering, operation or length of an
/// access.
bool mutateAccess(llvm::Module &M, Choices &Dice);

/// Gives a function's branches weights, and may make it small or cold.
bool mutateProfile(llvm::Module &M, Choices &Dice);

/// Gives one predecessor of a block its own copy of that block.
bool duplicateTail(llvm::Module &M, Choices &Dice);

/// Adds a test that leads to `unreachable` or to an early return.
bool addDeadEnd(llvm::Module &M, Choices &Dice);

/// Turns a branch or a switch into an indirectbr.
bool makeBranchIndirect(llvm::Module &M, Choices &Dice);

bool hasCoreIntrinsics(const llvm::Module &M);

} // namespace bpfhunt

#endif
