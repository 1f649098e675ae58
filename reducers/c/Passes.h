// The passes over C and C++.

#ifndef BPFHUNT_REDUCERS_C_PASSES_H
#define BPFHUNT_REDUCERS_C_PASSES_H

#include "reducers/engine/Pass.h"

namespace bpfhunt {

/// One round, with the cheap and likely passes first.
ArrayRef<Pass> passesOverC();

/// Laid out in LLVM's style, unless it is too deep or long for clang-format.
std::string formatC(const std::string &Source);

namespace c {

// Unused.cpp
Proposal dropUnusedDefinitions(const Case &C);
Proposal dropUnusedLocals(const Case &C);
Proposal dropUnusedMembers(const Case &C);

// Preprocessor.cpp
Proposal dropComments(const Case &C);
Proposal dropDirectives(const Case &C);
Proposal resolveConditionals(const Case &C);

// Statements.cpp
Proposal dropStatements(const Case &C);
Proposal dropControls(const Case &C);
Proposal unwrapBlocks(const Case &C);

// Expressions.cpp
Proposal replaceWithConstants(const Case &C);
Proposal hoistOperands(const Case &C);
Proposal dropParentheses(const Case &C);
Proposal dropListItems(const Case &C);

// Functions.cpp
Proposal dropBodies(const Case &C);
Proposal dropParameters(const Case &C);
Proposal dropResults(const Case &C);
Proposal inlineFunctions(const Case &C);

// Variables.cpp
Proposal dropInitializers(const Case &C);
Proposal dropDeclarators(const Case &C);
Proposal inlineVariables(const Case &C);

// Types.cpp
Proposal dropSpecifiers(const Case &C);
Proposal simplifyTypes(const Case &C);
Proposal inlineTypedefs(const Case &C);
Proposal unwrapRecords(const Case &C);

// Spelling.cpp
Proposal dropTokens(const Case &C);
Proposal shortenNames(const Case &C);

} // namespace c
} // namespace bpfhunt

#endif
