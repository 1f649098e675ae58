#include "reducers/c/Parser.h"

namespace bpfhunt::c {

static constexpr StringRef AssignOrChoose[] = {
    "=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=", "?"};

void Parser::parseInitializer(Range Whole) {
  for (std::vector<Range> Items{Whole}; !Items.empty();) {
    Range Item = Items.back();
    Items.pop_back();
    if (T.isAny(Item.Begin, {".", "["}))
      Item.Begin = std::min(T.find(Item, {"="}) + 1, Item.End);
    if (!T.is(Item.Begin, "{")) {
      parseExpression(Item, Expression::Value);
      continue;
    }
    S.Lists.push_back(Item.Begin);
    llvm::append_range(Items, T.split(T.inside(Item.Begin), ","));
  }
}

void Parser::parseExpression(Range Whole, Expression::Use For) {
  for (Pending = {{Whole, For, true}}; !Pending.empty();) {
    Operand Next = Pending.back();
    Pending.pop_back();
    if (Next.Whole.Begin >= Next.Whole.End || startsType(Next.Whole.Begin))
      continue;
    Expression E{Expression::Atom, Next.For, Next.Whole};
    splitOperators(Next, E);
    if (E.Operands.empty())
      splitOperand(E);
    S.Expressions.push_back(std::move(E));
  }
}

void Parser::addOperand(Expression &E, Range Whole, Expression::Use For) {
  if (Whole.Begin >= Whole.End)
    return;
  E.Operands.push_back(Whole);
  Pending.push_back(
      {Whole, For,
       E.Kind == Expression::Parenthesized ||
           (E.Kind == Expression::Choice && E.Operands.size() == 2)});
}

/// Binary operators are not ranked: dropping an operand does not need that.
void Parser::splitOperators(const Operand &O, Expression &E) {
  auto [Begin, End] = E.Whole;
  if (O.MayHaveCommas && T.find(E.Whole, {","}) < End) {
    E.Kind = Expression::Chain;
    for (Range Part : T.split(E.Whole, ","))
      addOperand(E, Part, Part.End == End ? E.For : Expression::Discarded);
  } else if (unsigned At = T.find(E.Whole, AssignOrChoose); At == End) {
    if (skipOperand(E.Whole) >= End)
      return;
    E.Kind = Expression::Chain;
    for (unsigned I = Begin; I < End;) {
      unsigned Next = std::min(skipOperand({I, End}), End);
      addOperand(E, {I, Next}, Expression::Value);
      I = T.after(Next);
    }
  } else if (!T.is(At, "?")) {
    E.Kind = Expression::Assignment;
    addOperand(E, {Begin, At}, Expression::Location);
    addOperand(E, {At + 1, End}, Expression::Value);
  } else {
    unsigned Colon = At;
    for (unsigned Open = 1; Open && Colon < End;) {
      Colon = T.find({Colon + 1, End}, {"?", ":"});
      Open = T.is(Colon, "?") ? Open + 1 : Open - 1;
    }
    E.Kind = Expression::Choice;
    addOperand(E, {Begin, At}, Expression::Value);
    addOperand(E, {At + 1, Colon}, E.For);
    addOperand(E, {Colon + 1, End}, E.For);
  }
}

bool Parser::isCast(unsigned I, unsigned End) const {
  unsigned Next = T.after(I);
  if (!T.is(I, "(") || Next >= End || T.is(Next, "{") ||
      (T.is(I - 1, "sizeof") && T[Next].Kind == Token::Punctuator))
    return false;
  // What follows tells a type from a header.
  return startsType(I + 1) || T[Next].Kind == Token::Name ||
         T[Next].Kind == Token::Literal || T.is(Next - 2, "*");
}

bool Parser::isPrefix(unsigned I, unsigned End) const {
  return isCast(I, End) ||
         (I + 1 < End && T.isAny(I, {"-", "+", "!", "~", "*", "&", "&&", "++",
                                     "--", "sizeof"}));
}

unsigned Parser::skipOperand(Range Rest) const {
  unsigned I = Rest.Begin;
  while (isPrefix(I, Rest.End))
    I = T.after(I);
  for (I = T.after(I); I < Rest.End;) {
    if (T.isAny(I, {".", "->"}))
      I += 2;
    else if (T.isAny(I, {"(", "[", "{", "++", "--"}) ||
             T[I].Kind == Token::Literal)
      I = T.after(I);
    else
      break;
  }
  return I;
}

void Parser::splitOperand(Expression &E) {
  auto [Begin, End] = E.Whole;
  if (isPrefix(Begin, End)) {
    // A run of prefixes is one step, which keeps the work linear.
    unsigned Last = Begin;
    while (isPrefix(T.after(Last), End))
      Last = T.after(Last);
    E.Kind = Expression::Prefixed;
    bool Locates = T.isAny(Last, {"*", "&", "&&", "++", "--"});
    addOperand(E, {T.after(Last), End},
               Locates ? Expression::Location : Expression::Value);
    return;
  }
  if (T.is(Begin, "(") && T.is(Begin + 1, "{")) {
    parseSimpleStatement(T.inside(Begin));
  } else if (T.is(Begin, "(") && T.after(Begin) == End) {
    if (startsType(Begin + 1))
      return;
    E.Kind = Expression::Parenthesized;
    addOperand(E, T.inside(Begin), E.For);
    return;
  } else if (T.is(Begin, "(")) {
    Pending.push_back({{Begin, T.after(Begin)}, Expression::Location, false});
  }
  for (unsigned I = T.after(Begin); I < End; I = T.after(I)) {
    E.Kind = T.is(I, "(") ? Expression::Call : Expression::Access;
    if (T.is(I, "["))
      Pending.push_back({T.inside(I), Expression::Value, true});
    else if (T.is(I, "{"))
      S.Lists.push_back(I);
    else if (T.is(I, "("))
      for (Range Argument : T.split(T.inside(I), ","))
        addOperand(E, Argument, Expression::Value);
  }
}

} // namespace bpfhunt::c
