#include "reducers/c/Parser.h"

namespace bpfhunt::c {

Syntax::Syntax(const std::string &Source) : T(Source) { Parser(*this).parse(); }

void Parser::parse() {
  Range All{0, T.size()};
  for (Regions = {{Place::File, All, All, All}}; !Regions.empty();) {
    Current = Regions.front();
    Regions.pop_front();
    parseRegion();
  }
  sortStably(S.Declarations, [](const Declaration &D) { return D.Whole.End; });
  resolveNames(S, std::move(Bindings));
}

void Parser::parseRegion() {
  if (Current.Kind == Place::Parameters) {
    for (Range Parameter : T.split(Current.Within, ","))
      parseDeclaration(Parameter);
    return;
  }
  for (Range Rest = Current.Within; Rest.Begin < Rest.End;) {
    unsigned I = Rest.Begin, Next = I + 1;
    if (T[I].Kind == Token::Directive) {
      std::vector<StringRef> Words = wordsOf(T[I].Text);
      if (Words.size() > 1 && Words[0] == "define") {
        Bindings.push_back({Symbol::Ordinary, Words[1], I, {0, T.size()}});
        S.Declarations.push_back({Place::File, {I, Next}, {I, I}, {I, I}});
      }
    } else if (Current.Kind == Place::Block && !startsDeclaration(I)) {
      Next = parseStatement(Rest);
    } else {
      Next = parseDeclaration(Rest);
    }
    Rest.Begin = std::max(Next, I + 1);
  }
}

bool Parser::startsType(unsigned I) const {
  return llvm::is_contained({Token::TypeWord, Token::TypeCall, Token::Qualifier,
                             Token::RecordWord, Token::Attribute},
                            T[I].Kind) ||
         (T[I].Kind == Token::Name && Typedefs.contains(T[I].Text));
}

bool Parser::startsDeclaration(unsigned I) const {
  if (T[I].Kind != Token::Name || startsType(I))
    return startsType(I);
  // A type from a header: `T x` or `T *x =`.
  return T[I + 1].Kind == Token::Name ||
         (T.is(I + 1, "*") && T[I + 2].Kind == Token::Name &&
          T.isAny(I + 3, {"=", ";", ","}));
}

void Parser::bind(Symbol::Space In, unsigned At, Range Scope) {
  if (At != NoToken)
    Bindings.push_back({In, T[At].Text, At, Scope});
}

unsigned Parser::parseRecord(Range Rest, Declaration &D) {
  bool IsEnum = T.is(Rest.Begin, "enum");
  unsigned I = Rest.Begin + 1;
  while (I < Rest.End &&
         (T[I].Kind == Token::Attribute || T[I].Kind == Token::RecordWord))
    I = T[I].Kind == Token::Attribute ? T.after(I + 1) : I + 1;
  if (I < Rest.End && T[I].Kind == Token::Name)
    D.Tag = I++;
  // An underlying type or a base class, unless this is a bit width.
  if (T.is(I, ":") && T[I + 1].Kind != Token::Literal)
    I = T.find({I, Rest.End}, {"{", ";"});
  if (T.isAny(I, {"{", ";"}))
    bind(Symbol::Tag, D.Tag, Current.Scope);
  if (I >= Rest.End || !T.is(I, "{"))
    return I;

  D.Members = I;
  if (IsEnum) {
    S.Lists.push_back(I);
    for (Range Enumerator : T.split(T.inside(I), ","))
      bind(Symbol::Ordinary, Enumerator.Begin, Current.Scope);
  } else {
    Regions.push_back(
        {Place::Record, T.inside(I), Current.Scope, Current.Function});
  }
  return T.after(I);
}

unsigned Parser::parseSpecifiers(Range Rest, Declaration &D) {
  unsigned I = Rest.Begin;
  D.Type = {I, I};
  while (I < Rest.End) {
    Token::Role Kind = T[I].Kind;
    bool HasGroup = T.is(I + 1, "(");
    unsigned Next = HasGroup ? T.after(I + 1) : I + 1;
    // A macro such as SEC("name") stands where an attribute would.
    bool IsMacro = Kind == Token::Name && !startsType(I) && !D.Type.size() &&
                   startsType(Next) && T[Next].Kind != Token::Attribute;
    if (Kind == Token::Attribute || IsMacro) {
      I = Next;
      continue;
    }
    if (Kind == Token::RecordWord) {
      Next = parseRecord({I, Rest.End}, D);
    } else if (Kind == Token::TypeWord ||
               (Kind == Token::Name && !D.Type.size())) {
      Next = I + 1;
    } else if (Kind != Token::TypeCall && !(T.is(I, "_Atomic") && HasGroup)) {
      if (Kind != Token::Qualifier)
        break;
      D.IsTypedef |= T.is(I++, "typedef");
      continue;
    }
    D.Type = {D.Type.size() ? D.Type.Begin : I, std::min(Next, Rest.End)};
    I = Next;
  }
  return std::min(I, Rest.End);
}

Declarator Parser::parseDeclarator(Range Whole, unsigned Body) {
  Declarator D{Whole};
  unsigned End = T.find(Whole, {"=", ":"});
  if (End < Whole.End && T.is(End, "=")) {
    D.Equals = End;
    parseInitializer({End + 1, Whole.End});
  }
  for (unsigned I = Whole.Begin; I < End;) {
    if (T[I].Kind == Token::Attribute || T[I].Kind == Token::OtherKeyword) {
      I = T.after(I + 1);
    } else if (T.is(I, "[")) {
      parseExpression(T.inside(I), Expression::Value);
      I = T.after(I);
    } else if (T.is(I, "(") && (D.Name != NoToken || T.is(I - 1, ")"))) {
      bool ReachesBody = Body != NoToken && D.Parameters == NoToken;
      Regions.push_back({Place::Parameters,
                         T.inside(I),
                         {I, T.after(ReachesBody ? Body : I)},
                         Current.Function});
      D.Parameters = std::min(D.Parameters, I);
      I = T.after(I);
    } else {
      if (T[I].Kind == Token::Name && D.Name == NoToken)
        D.Name = I;
      ++I;
    }
  }
  return D;
}

unsigned Parser::parseDeclaration(Range Rest) {
  Declaration D{Current.Kind};
  D.Specifiers = {Rest.Begin, parseSpecifiers(Rest, D)};
  unsigned End = T.find({D.Specifiers.End, Rest.End}, {";", "=", "{"});
  if (End < Rest.End && T.is(End, "="))
    End = T.find({End, Rest.End}, {";"});
  D.Whole = {Rest.Begin, std::min(T.after(End), Rest.End)};

  if (End < Rest.End && T.is(End, "{")) {
    // Without parameters before it, the brace is a namespace's or the like.
    bool IsFunction = T.find({D.Specifiers.End, End}, {"("}) < End;
    Range Group{End, T.after(End)};
    if (IsFunction) {
      D.Body = End;
      Regions.push_back({Place::Block, T.inside(End), Group, Group});
    } else {
      Regions.push_back({Place::File, T.inside(End), Current.Scope, Group});
    }
  }
  for (Range Whole : T.split({D.Specifiers.End, End}, ",")) {
    unsigned Name =
        D.Declarators.emplace_back(parseDeclarator(Whole, D.Body)).Name;
    if (D.IsTypedef)
      Typedefs.insert(T[Name].Text);
    if (D.In == Place::Record)
      bind(Symbol::Member, Name, {0, T.size()});
    else
      bind(Symbol::Ordinary, Name, Current.Scope);
  }
  return S.Declarations.emplace_back(std::move(D)).Whole.End;
}

} // namespace bpfhunt::c
