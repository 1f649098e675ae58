// Simplifies types: qualifiers, declarators, typedefs and wrapping records.

#include "reducers/c/Changes.h"
#include "reducers/c/Passes.h"

#include <map>

namespace bpfhunt::c {

Proposal dropSpecifiers(const Case &C) {
  Changes All(C);
  const Tokens &T = All.syntax().T;
  for (unsigned I = 0; I < T.size(); ++I) {
    bool HasGroup = T.is(I + 1, "(");
    if (T[I].Kind == Token::Attribute && HasGroup) {
      All.remove({I, T.after(I + 1)});
      if (T.is(I + 2, "("))
        All.removeEachItem(I + 2);
    } else if (HasGroup &&
               (T.is(I, "_Atomic") || T[I].Kind == Token::TypeCall)) {
      All.keepOnly({I, T.after(I + 1)}, T.inside(I + 1));
    } else if (T[I].Kind == Token::Qualifier && !T.is(I, "typedef")) {
      All.remove({I, I + 1});
    } else if (T[I].Kind == Token::TypeWord &&
               T[I - 1].Kind == Token::TypeWord &&
               T.isAny(I, {"int", T[I - 1].Text})) {
      All.remove({I, I + 1});
    }
  }
  return All.propose();
}

static void simplifyDeclarator(Changes &All, const Declarator &One) {
  const Tokens &T = All.syntax().T;
  unsigned End = T.find(One.Whole, {"=", ":"});
  if (T.is(End, ":"))
    All.remove({End, One.Whole.End});
  for (unsigned I = One.Whole.Begin; I < End; ++I) {
    if (I == One.Parameters)
      I = T.after(I) - 1;
    else if (T[I].Kind == Token::Attribute)
      I = T.after(I + 1) - 1;
    else if (T.is(I, "[") || T.is(I, "*"))
      All.remove({I, T.after(I)});
  }
}

Proposal simplifyTypes(const Case &C) {
  Changes All(C);
  const Syntax &S = All.syntax();
  const Tokens &T = S.T;
  for (const Declaration &D : S.Declarations) {
    if (D.Declarators.size() != 1 || !D.Type.size())
      continue;
    const Declarator &One = D.Declarators[0];
    ArrayRef<unsigned> Uses = S.declaredAt(One.Name).Uses;
    bool IsOpened = llvm::any_of(
        Uses, [&](unsigned Use) { return T.isAny(Use + 1, {".", "->"}); });
    bool IsPlain =
        D.Type.size() == 1 && T[D.Type.Begin].Kind == Token::TypeWord;
    bool IsCallable = D.In == Place::File && One.Parameters != NoToken;
    if (!IsOpened && !IsPlain && S.declaredAt(D.Tag).Uses.empty())
      All.replace(D.Type, "int");
    if (!D.IsTypedef && (!Uses.empty() || IsCallable))
      continue;
    if (One.Name != NoToken && T.is(One.Whole.Begin, "(") &&
        One.Equals == NoToken)
      All.replace(One.Whole,
                  (T.text(D.Type) == "void" ? "*" : " ") + T[One.Name].Text);
    simplifyDeclarator(All, One);
  }
  return All.propose();
}

/// The type that \p D gives its one name, if the name comes last in it.
static std::optional<std::string> spelledType(const Tokens &T,
                                              const Declaration &D) {
  if (D.Declarators.size() != 1 ||
      D.Declarators[0].Name + 1 != D.Declarators[0].Whole.End)
    return std::nullopt;
  Range Before{D.Whole.Begin, D.Declarators[0].Name};
  unsigned Keyword = T.find(Before, {"typedef"});
  return (T.text({Before.Begin, Keyword}) + " " +
          T.text({Keyword + 1, Before.End}))
      .str();
}

/// Removes \p D, and spells \p Type wherever \p Name is used. Each use has
/// \p Prefix tokens before the name.
static void expand(Changes &All, const Declaration &D, const Symbol &Name,
                   unsigned Prefix, const std::string &Type) {
  const Tokens &T = All.syntax().T;
  // A record's definition cannot be repeated.
  if (Name.Uses.empty() || Name.Declared.size() > 1 ||
      (Name.Uses.size() > 1 && StringRef(Type).contains('{')))
    return;
  Change Expand{D.Whole, {{D.Whole}}};
  for (unsigned Use : Name.Uses) {
    if (D.Whole.contains(Use) || T[Use].Kind == Token::Directive ||
        (Prefix && T[Use - 1].Kind != Token::RecordWord))
      return;
    Expand.Edits.push_back({{Use - Prefix, Use + 1}, Type});
  }
  All.add(std::move(Expand));
}

Proposal inlineTypedefs(const Case &C) {
  Changes All(C);
  const Syntax &S = All.syntax();
  for (const Declaration &D : S.Declarations)
    if (D.IsTypedef)
      if (std::optional<std::string> Type = spelledType(S.T, D))
        expand(All, D, S.declaredAt(D.Declarators[0].Name), 0, *Type);
  return All.propose();
}

/// A record of one member gives way to that member's type. One that a single
/// variable has is defined with that variable.
Proposal unwrapRecords(const Case &C) {
  Changes All(C);
  const Syntax &S = All.syntax();
  const Tokens &T = S.T;
  std::map<unsigned, const Declaration *> StartingAt, NamingTag;
  for (const Declaration &D : S.Declarations)
    StartingAt[D.Whole.Begin] = NamingTag[D.Tag] = &D;

  for (const Declaration &D : S.Declarations) {
    if (D.Members == NoToken)
      continue;
    const Symbol &Tag = S.declaredAt(D.Tag);
    Range Inside = T.inside(D.Members);
    if (D.In == Place::Record && D.Declarators.empty() && D.Tag == NoToken)
      All.keepOnly(D.Whole, Inside);

    const Declaration *Only = StartingAt[Inside.Begin];
    if (Only && Only->Whole.End == Inside.End &&
        Only->Declarators.size() == 1) {
      const Declarator &Member = Only->Declarators[0];
      if (!D.Declarators.empty() && Tag.Uses.empty() &&
          Member.Name + 1 == Member.Whole.End)
        All.keepOnly(D.Type, {Only->Whole.Begin, Member.Name});
      else if (D.Declarators.empty())
        if (std::optional<std::string> Type = spelledType(T, *Only))
          expand(All, D, Tag, 1, *Type);
    }

    const Declaration *User =
        Tag.Uses.size() == 1 ? NamingTag[Tag.Uses[0]] : nullptr;
    if (D.Declarators.empty() && User && User->In == Place::File &&
        !User->Declarators.empty() &&
        User->Declarators[0].Parameters == NoToken)
      expand(All, D, Tag, 1, T.text(D.Specifiers).str());
  }
  return All.propose();
}

} // namespace bpfhunt::c
