// The constructs of the nesting family. Each repeats one thing as many times as
// Written::Depth says, in a way that costs us no stack.

#ifndef BPFHUNT_GENERATORS_PROGRAMS_NESTING_CONSTRUCTS_H
#define BPFHUNT_GENERATORS_PROGRAMS_NESTING_CONSTRUCTS_H

#include "generators/programs/parts/Parts.h"

namespace bpfhunt {

// DeepExpressions.cpp. Each gives a value for the function to return.
Expr *nestOperatorChain(Author &A);
Expr *nestRightOperands(Author &A);
Expr *nestUnaryOperators(Author &A);
Expr *nestCommas(Author &A);
Expr *nestConditionals(Author &A);
Expr *nestLogicalChain(Author &A);
Expr *nestCalls(Author &A);
Expr *nestSubscripts(Author &A);

// DeepTypes.cpp. Each declares a global and reads it.
Expr *nestPointers(Author &A);
Expr *nestArrays(Author &A);
Expr *nestFunctionPointers(Author &A);
Expr *nestTypedefs(Author &A);
Expr *nestStructs(Author &A);
Expr *nestUnions(Author &A);
Expr *nestLinks(Author &A);

// DeepStatements.cpp
Stmt *nestBlocks(Author &A);
Stmt *nestIfs(Author &A);
Stmt *nestElseIfs(Author &A);
Stmt *nestLoops(Author &A);
Stmt *nestSwitches(Author &A);
Stmt *nestSequence(Author &A);

} // namespace bpfhunt

#endif
