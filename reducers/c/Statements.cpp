// Removes statements, the heads that steer them, and braces.

#include "reducers/c/Changes.h"
#include "reducers/c/Passes.h"

#include <set>

namespace bpfhunt::c {

Proposal dropStatements(const Case &C) {
  Changes All(C);
  const Syntax &S = All.syntax();
  const Tokens &T = S.T;
  std::set<unsigned> FunctionEnds, Starts;
  for (const Declaration &D : S.Declarations)
    if (D.Body != NoToken)
      FunctionEnds.insert(T[D.Body].Closer);
  for (Range Statement : S.Statements)
    Starts.insert(Statement.Begin);

  for (Range Statement : S.Statements) {
    bool GivesResult = T.is(Statement.Begin, "return") &&
                       Statement.size() > 2 &&
                       FunctionEnds.count(Statement.End);
    if (GivesResult || isUsedOutside(S, Statement))
      continue;
    // Before C23, a label needs a statement after it.
    if (!T.is(Statement.Begin - 1, ":") || Starts.count(Statement.End))
      All.remove(Statement);
    else if (Statement.size() > 1)
      All.replace(Statement, ";");
  }
  return All.propose();
}

Proposal dropControls(const Case &C) {
  Changes All(C);
  for (const Control &Part : All.syntax().Controls)
    if (!isUsedOutside(All.syntax(), Part.First))
      All.add({Part.First, {{Part.First}, {Part.Second}}});
  return All.propose();
}

Proposal unwrapBlocks(const Case &C) {
  Changes All(C);
  const Syntax &S = All.syntax();
  const Tokens &T = S.T;
  std::set<std::pair<unsigned, unsigned>> Statements;
  for (Range Statement : S.Statements)
    Statements.emplace(Statement.Begin, Statement.End);

  for (unsigned Brace : S.Blocks) {
    Range Whole{Brace, T.after(Brace)}, Inside = T.inside(Brace);
    bool StandsAlone = Statements.count({Whole.Begin, Whole.End});
    // An `if` on its own would take an `else` that follows the block.
    bool HoldsOne = Statements.count({Inside.Begin, Inside.End}) &&
                    !T.is(Brace - 1, "(") &&
                    !(T.is(Whole.End, "else") && T.is(Inside.Begin, "if"));
    if (StandsAlone || HoldsOne)
      All.keepOnly(Whole, Inside);
  }
  return All.propose();
}

} // namespace bpfhunt::c
