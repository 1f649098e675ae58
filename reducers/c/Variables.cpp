// Removes initializers and declarators, and folds variables into their uses.

#include "reducers/c/Changes.h"
#include "reducers/c/Passes.h"

namespace bpfhunt::c {

Proposal dropInitializers(const Case &C) {
  Changes All(C);
  const Syntax &S = All.syntax();
  for (const Declaration &D : S.Declarations)
    for (const Declarator &One : D.Declarators) {
      if (One.Equals == NoToken)
        continue;
      // A local that is read would be uninitialized, and `[]` needs a length.
      bool Needed =
          (D.In == Place::Block && !S.declaredAt(One.Name).Uses.empty()) ||
          (S.T.is(One.Name + 1, "[") && S.T.is(One.Name + 2, "]"));
      Range Value{One.Equals + 1, One.Whole.End};
      if (!Needed)
        All.remove({One.Equals, Value.End});
      else if (S.T.is(Value.Begin, "{") && Value.size() > 3)
        All.replace(Value, "{0}");
    }
  return All.propose();
}

Proposal dropDeclarators(const Case &C) {
  Changes All(C);
  const Syntax &S = All.syntax();
  for (const Declaration &D : S.Declarations) {
    std::vector<Range> Items;
    for (const Declarator &One : D.Declarators)
      Items.push_back(One.Whole);
    bool DefinesType = D.Members != NoToken && D.In != Place::Record &&
                       (D.Tag != NoToken || S.T.is(D.Type.Begin, "enum"));
    for (auto [Index, One] : llvm::enumerate(D.Declarators))
      if ((Items.size() > 1 || DefinesType) && D.Body == NoToken &&
          S.declaredAt(One.Name).Uses.empty())
        All.remove(withSeparator(Items, Index));

    // A declaration ahead of the definition.
    unsigned Name = Items.empty() ? D.Tag : D.Declarators[0].Name;
    if (D.In == Place::File && Items.size() <= 1 && D.Body == NoToken &&
        D.Members == NoToken && S.declaredAt(Name).Declared.size() > 1)
      All.remove(D.Whole);
  }
  return All.propose();
}

static bool isWritten(const Tokens &T, unsigned Use) {
  StringRef Next = T[Use + 1].Text;
  return T.isAny(Use - 1, {"++", "--"}) || Next == "++" || Next == "--" ||
         (Next.ends_with("=") && !T.isAny(Use + 1, {"==", "!=", "<=", ">="}));
}

/// `T x; ... x = e;` becomes `T x = e;`.
static void joinAssignment(Changes &All, const Declaration &D, unsigned Use) {
  const Tokens &T = All.syntax().T;
  if (T.is(Use + 1, "=") && T.isAny(Use - 1, {";", "{", "}"}))
    All.add({D.Whole,
             {{D.Whole},
              {{Use, Use + 1},
               T.text({D.Whole.Begin, D.Declarators[0].Whole.End}).str()}}});
}

Proposal inlineVariables(const Case &C) {
  Changes All(C);
  const Syntax &S = All.syntax();
  const Tokens &T = S.T;
  for (const Declaration &D : S.Declarations) {
    if (D.Declarators.size() != 1 || D.Members != NoToken || D.IsTypedef)
      continue;
    const Declarator &One = D.Declarators[0];
    ArrayRef<unsigned> Uses = S.declaredAt(One.Name).Uses;
    if (Uses.empty())
      continue;
    if (One.Equals == NoToken) {
      if (D.In == Place::Block)
        joinAssignment(All, D, Uses[0]);
      continue;
    }
    constexpr unsigned ShortValue = 2;
    Range Value{One.Equals + 1, One.Whole.End};
    if (T.is(Value.Begin, "{") ||
        (Uses.size() > 1 && Value.size() > ShortValue) ||
        llvm::any_of(Uses, [&](unsigned Use) {
          return isWritten(T, Use) || T[Use].Kind == Token::Directive;
        }))
      continue;
    std::string Text = T.text(Value).str();
    Change Fold{D.Whole, {{D.Whole}}};
    for (unsigned Use : Uses)
      Fold.Edits.push_back(
          {{Use, Use + 1}, Value.size() > 1 ? "(" + Text + ")" : Text});
    All.add(std::move(Fold));
  }
  return All.propose();
}

} // namespace bpfhunt::c
