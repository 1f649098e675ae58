// Replaces expressions with their operands or with constants.

#include "reducers/c/Changes.h"
#include "reducers/c/Passes.h"

#include <map>

namespace bpfhunt::c {

static bool isSmallLiteral(const Tokens &T, Range R) {
  StringRef Text = T[R.Begin].Text;
  return R.size() == 1 && T[R.Begin].Kind == Token::Literal &&
         (Text.size() == 1 || Text.ends_with("\""));
}

Proposal replaceWithConstants(const Case &C) {
  Changes All(C);
  const Tokens &T = All.syntax().T;
  for (const Expression &E : All.syntax().Expressions) {
    if (E.For != Expression::Value || E.Kind == Expression::Parenthesized ||
        isSmallLiteral(T, E.Whole))
      continue;
    // An index is safest as 0; a bound or a divisor cannot be.
    bool IsNumber =
        E.Whole.size() == 1 && T[E.Whole.Begin].Kind == Token::Literal;
    bool Divides = T.isAny(E.Whole.Begin - 1, {"/", "%", "/=", "%="});
    if (IsNumber || Divides)
      All.replace(E.Whole, "1");
    else
      All.replace(E.Whole, "0");
    if (!IsNumber && !Divides && E.Whole.size() > 1)
      All.replace(E.Whole, "1");
  }
  return All.propose();
}

static void dropPrefixes(Changes &All, const Expression &E) {
  const Tokens &T = All.syntax().T;
  for (unsigned I = E.Whole.Begin; I < E.Operands[0].Begin; I = T.after(I))
    // Without one of these, the type would seldom fit.
    if (!T.isAny(I, {"*", "&", "&&"}))
      All.remove({I, T.after(I)});
    else if (T.isAny(I + 1, {"*", "&"}) && !T.is(I + 1, T[I].Text))
      All.remove({I, I + 2});
}

Proposal hoistOperands(const Case &C) {
  Changes All(C);
  const Tokens &T = All.syntax().T;
  for (const Expression &E : All.syntax().Expressions) {
    ArrayRef<Range> Operands = E.Operands;
    if (Operands.empty() || E.Kind == Expression::Parenthesized)
      continue;
    if (E.Kind == Expression::Prefixed) {
      dropPrefixes(All, E);
    } else if (E.Kind == Expression::Chain && Operands.size() > 2) {
      for (size_t I = 0; I < Operands.size(); ++I)
        All.remove(withSeparator(Operands, I));
    } else {
      for (Range Operand : llvm::reverse(Operands)) {
        // A constant is another pass's, and a lone name is no statement.
        bool Trivial = E.For == Expression::Discarded
                           ? Operand.size() == 1
                           : isSmallLiteral(T, Operand);
        if (!Trivial)
          All.keepOnly(E.Whole, Operand);
      }
    }
  }
  return All.propose();
}

Proposal dropParentheses(const Case &C) {
  Changes All(C);
  const Syntax &S = All.syntax();
  const Tokens &T = S.T;
  std::map<std::pair<unsigned, unsigned>, Expression::Form> Forms;
  for (const Expression &E : S.Expressions)
    Forms[{E.Whole.Begin, E.Whole.End}] = E.Kind;

  for (const Expression &E : S.Expressions) {
    if (E.Kind != Expression::Parenthesized || E.Operands.empty())
      continue;
    Range Inside = E.Operands[0];
    Expression::Form Kind = Forms[{Inside.Begin, Inside.End}];
    bool HasOperators = Kind == Expression::Chain ||
                        Kind == Expression::Choice ||
                        Kind == Expression::Assignment;
    bool Delimited = T.isAny(E.Whole.Begin - 1,
                             {"(", "[", "{", "}", ",", ";", "=", "return"}) &&
                     T.isAny(E.Whole.End, {")", "]", "}", ",", ";"}) &&
                     T.find(Inside, {","}) == Inside.End;
    bool HasPostfix = T.isAny(E.Whole.End, {"(", "[", ".", "->", "++", "--"});
    if (Delimited ||
        !(HasOperators || (Kind == Expression::Prefixed && HasPostfix)))
      All.keepOnly(E.Whole, Inside);
  }
  for (const Declaration &D : S.Declarations)
    for (const Declarator &One : D.Declarators)
      if (One.Name != NoToken && One.Name > One.Whole.Begin &&
          T.is(One.Name - 1, "(") && T.is(One.Name + 1, ")"))
        All.keepOnly({One.Name - 1, One.Name + 2}, {One.Name, One.Name + 1});
  return All.propose();
}

Proposal dropListItems(const Case &C) {
  Changes All(C);
  const Syntax &S = All.syntax();
  for (unsigned Brace : S.Lists) {
    std::vector<Range> Items = S.T.split(S.T.inside(Brace), ",");
    for (size_t I = 0; I < Items.size() && Items.size() > 1; ++I)
      if (S.declaredAt(Items[I].Begin).Uses.empty())
        All.remove(withSeparator(Items, I));
  }
  return All.propose();
}

} // namespace bpfhunt::c
