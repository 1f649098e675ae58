#include "reducers/c/Parser.h"

namespace bpfhunt::c {

unsigned Parser::parseLabel(Range Rest) {
  unsigned I = Rest.Begin;
  if (T.isAny(I, {"case", "default"}))
    return std::min(T.find(Rest, {":"}) + 1, Rest.End);
  if (T[I].Kind != Token::Name || !T.is(I + 1, ":"))
    return I;
  bind(Symbol::Ordinary, I, Current.Function);
  return I + 2;
}

void Parser::parseCondition(unsigned Opener, unsigned End) {
  for (Range Clause : T.split(T.inside(Opener), ";")) {
    if (!startsDeclaration(Clause.Begin)) {
      bool IsTest = !T.is(Opener - 1, "for") ||
                    (T.is(Clause.Begin - 1, ";") && T.is(Clause.End, ";"));
      parseExpression(Clause,
                      IsTest ? Expression::Value : Expression::Discarded);
      if (!IsTest)
        S.Controls.push_back({Clause});
    } else {
      Regions.push_back(
          {Place::Block, Clause, {Opener, End}, Current.Function});
    }
  }
}

unsigned Parser::parseSimpleStatement(Range Rest) {
  unsigned I = Rest.Begin;
  if (I >= Rest.End)
    return Rest.End;
  if (T.is(I, "{")) {
    S.Blocks.push_back(I);
    Regions.push_back(
        {Place::Block, T.inside(I), {I, T.after(I)}, Current.Function});
    return T.after(I);
  }
  unsigned End = T.find(Rest, {";"});
  if (T.is(I, "return"))
    parseExpression({I + 1, End}, Expression::Value);
  else if (T.is(I, "goto") && T.is(I + 1, "*"))
    parseExpression({I + 2, End}, Expression::Location);
  else if (T[I].Kind != Token::OtherKeyword)
    parseExpression({I, End}, Expression::Discarded);
  return std::min(End + 1, Rest.End);
}

/// A statement is read flat, as heads, a simple statement, and the same again
/// after each `else`.
unsigned Parser::parseStatement(Range Rest) {
  unsigned I = parseLabel(Rest);
  if (I > Rest.Begin)
    return S.Statements.emplace_back(Range{Rest.Begin, I}).End;

  std::vector<Range> OpenHeads;
  std::vector<unsigned> Conditions;
  for (unsigned Else = NoToken;;) {
    while (I < Rest.End) {
      unsigned Next = parseLabel({I, Rest.End});
      if (T.is(I, "do")) {
        Next = I + 1;
      } else if (T.isAny(I, {"if", "for", "while", "switch"}) &&
                 T.is(I + 1, "(")) {
        Next = T.after(I + 1);
        Conditions.push_back(I + 1);
      }
      if (Next == I)
        break;
      OpenHeads.push_back({I, Next});
      I = Next;
    }
    I = parseSimpleStatement({I, Rest.End});
    if (Else != NoToken && !T.is(I, "else"))
      S.Controls.push_back({{Else, I}});

    for (Else = NoToken; !OpenHeads.empty() && Else == NoToken;) {
      Range Head = OpenHeads.back();
      OpenHeads.pop_back();
      if (T.is(Head.Begin, "if") && T.is(I, "else")) {
        Else = I++;
        S.Controls.push_back({{Head.Begin, I}});
      } else if (T.is(Head.Begin, "do") && T.is(I, "while")) {
        Range Tail{I, std::min(T.after(I + 1) + 1, Rest.End)};
        Conditions.push_back(I + 1);
        S.Controls.push_back({Head, Tail});
        I = Tail.End;
      } else {
        S.Controls.push_back({Head});
      }
    }
    if (Else == NoToken)
      break;
  }
  for (unsigned Opener : Conditions)
    parseCondition(Opener, I);
  return S.Statements.emplace_back(Range{Rest.Begin, I}).End;
}

} // namespace bpfhunt::c
