// Rules about an object's code that need no execution. Each adds findings of
// kind `object`.

#ifndef BPFHUNT_HARNESS_ORACLES_CODE_OBJECTRULES_H
#define BPFHUNT_HARNESS_ORACLES_CODE_OBJECTRULES_H

#include "harness/object/Code.h"
#include "harness/oracles/Oracles.h"

namespace bpfhunt {

/// Branches land on instructions of their own function.
void checkBranches(const Subject &S, const Code &Text, Verdict &V);
/// No function runs off its end.
void checkFunctionEnds(const Subject &S, const Code &Text, Verdict &V);
/// Jump-table entries land on instructions of the function that uses them.
void checkJumpTables(const Subject &S, const Code &Text, Verdict &V);
/// No jump that nothing reaches follows a gotox.
void checkStrayJumps(const Subject &S, const Code &Text, Verdict &V);
/// The compiler defines the symbols that it makes up.
void checkSymbols(const Subject &S, const Code &Text, Verdict &V);

/// How \p Target misses the instructions of \p F, to follow a noun; empty if it
/// does not.
StringRef missOf(const Code &Text, const CodeFunction &F, int64_t Target);

} // namespace bpfhunt

#endif
