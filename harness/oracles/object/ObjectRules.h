// Rules about an object's code that need no execution.

#ifndef BPFHUNT_HARNESS_ORACLES_OBJECT_OBJECTRULES_H
#define BPFHUNT_HARNESS_ORACLES_OBJECT_OBJECTRULES_H

#include "harness/artifacts/Artifacts.h"
#include "harness/oracles/Expectation.h"
#include "harness/verdict/Verdict.h"

namespace bpfhunt {

/// \p Broken, as it shows at \p Slot of \p F.
inline Finding showingAt(const CodeFunction &F, size_t Slot, Demand What,
                         Finding Broken) {
  Broken.At = {F.SectionIndex, Slot * SlotBytes};
  want(Broken, What);
  return Broken;
}

/// Takes what a rule finds wrong with the control flow of a function.
using FlowReporter = function_ref<void(const CodeFunction &, Finding)>;

/// Branches land on instructions of their own function.
void checkBranches(const BpfObject &Object, const Code &Text,
                   FlowReporter Report);
/// No function runs off its end.
void checkFunctionEnds(const BpfObject &Object, const Code &Text,
                       FlowReporter Report);
/// Jump-table entries land on instructions of the function that uses them.
void checkJumpTables(const BpfObject &Object, const Code &Text,
                     FlowReporter Report);
/// No jump that nothing reaches follows a gotox.
void checkStrayJumps(const BpfObject &Object, const Code &Text,
                     FlowReporter Report);

/// Every instruction of a function is one that its CPU has, whether or not it
/// runs.
void checkInstructions(Artifacts &Made, FlowReporter Report);
/// What aligns a function does nothing.
void checkPadding(Artifacts &Made, OracleResult &Result);
/// The compiler adds no call that the source gives no reason for.
void checkIntroducedCalls(Artifacts &Made, OracleResult &Result);

/// A jump to the next instruction, or a move of a register to itself.
bool isNoOp(const Instruction &I);
/// The cause of padding that is not made of those.
constexpr StringRef FaultyPadding = "code is padded with what is no no-op";

/// The compiler defines the symbols that it makes up.
void checkSymbols(Artifacts &Made, OracleResult &Result);

/// What sort of symbol the compiler would give this name; empty if it could be
/// a program's or a runtime library's, which someone else may define.
StringRef madeUpSortOf(StringRef Name);

/// Whether a branch of \p F leaves it only because its distance lost all but 16
/// bits. No author writes that by hand.
bool hasTruncatedBranch(const Code &Text, const CodeFunction &F);

/// That of the instruction at \p Slot, or null.
const Relocation *relocationAt(const BpfObject &Object, const CodeFunction &F,
                               size_t Slot);

/// How \p Target misses the instructions of \p F, to follow a noun; empty if it
/// does not.
StringRef missOf(const Code &Text, const CodeFunction &F, int64_t Target);

} // namespace bpfhunt

#endif
