// Removes functions' bodies, parameters and results, and inlines small ones.

#include "reducers/c/Changes.h"
#include "reducers/c/Passes.h"

#include <map>

namespace bpfhunt::c {

/// The declarator of \p D if it declares one named function, or a pointer to
/// one.
static const Declarator *functionOf(const Declaration &D) {
  if (D.In != Place::File || D.Declarators.size() != 1)
    return nullptr;
  const Declarator &One = D.Declarators[0];
  return One.Name != NoToken && One.Parameters != NoToken ? &One : nullptr;
}

/// The `(` that follows a function's name, or NoToken.
static unsigned listAfter(const Tokens &T, unsigned Name) {
  unsigned Next = T.is(Name + 1, ")") ? Name + 2 : Name + 1;
  return T.is(Next, "(") ? Next : NoToken;
}

static const Symbol &parameterOf(const Syntax &S, Range Parameter) {
  for (unsigned I = Parameter.Begin; I < Parameter.End; ++I)
    if (!S.declaredAt(I).Name.empty())
      return S.declaredAt(I);
  return S.declaredAt(NoToken);
}

static std::vector<Range> parametersOf(const Tokens &T, const Declarator &F) {
  Range Inside = T.inside(F.Parameters);
  return T.text(Inside) == "void" ? std::vector<Range>() : T.split(Inside, ",");
}

Proposal dropBodies(const Case &C) {
  Changes All(C);
  const Syntax &S = All.syntax();
  for (const Declaration &D : S.Declarations) {
    const Declarator *F = functionOf(D);
    if (!F || D.Body == NoToken || S.declaredAt(F->Name).Uses.empty() ||
        isCalled(C, S.T[F->Name].Text))
      continue;
    Change Drop{D.Whole, {{{D.Body, D.Whole.End}, ";"}}};
    for (unsigned I = D.Specifiers.Begin; I < D.Specifiers.End; ++I)
      if (S.T.isAny(I, {"static", "inline", "__inline", "__inline__"}))
        Drop.Edits.push_back({{I, I + 1}});
    All.add(std::move(Drop));
  }
  return All.propose();
}

/// Removes parameter \p Index of \p Count from every declaration and call.
static Change withoutParameter(const Tokens &T, const Symbol &Function,
                               size_t Index, size_t Count) {
  Change Drop;
  for (unsigned Name :
       llvm::concat<const unsigned>(Function.Declared, Function.Uses)) {
    unsigned Opener = listAfter(T, Name);
    if (Opener == NoToken)
      continue;
    std::vector<Range> Items = T.split(T.inside(Opener), ",");
    bool NeedsVoid = Count == 1 && llvm::is_contained(Function.Declared, Name);
    if (Items.size() == Count)
      Drop.Edits.push_back(
          {withSeparator(Items, Index), NeedsVoid ? "void" : ""});
  }
  Drop.Adjust = [Index, Name = Function.Name](std::vector<Call> &Calls) {
    for (Call &One : Calls)
      if (One.Function == Name && Index < One.Arguments.size())
        One.Arguments.erase(One.Arguments.begin() + Index);
  };
  return Drop;
}

Proposal dropParameters(const Case &C) {
  Changes All(C);
  const Syntax &S = All.syntax();
  for (const Declaration &D : S.Declarations) {
    const Declarator *F = functionOf(D);
    if (!F || (D.Body == NoToken && S.declaredAt(F->Name).Declared.size() > 1))
      continue;
    std::vector<Range> Parameters = parametersOf(S.T, *F);
    for (auto [Index, Parameter] : llvm::enumerate(Parameters)) {
      if (!parameterOf(S, Parameter).Uses.empty())
        continue;
      Change Drop = withoutParameter(S.T, S.declaredAt(F->Name), Index,
                                     Parameters.size());
      Drop.About = Parameter;
      All.add(std::move(Drop));
    }
  }
  return All.propose();
}

Proposal dropResults(const Case &C) {
  Changes All(C);
  const Syntax &S = All.syntax();
  const Tokens &T = S.T;
  for (const Declaration &D : S.Declarations) {
    const Declarator *F = functionOf(D);
    if (!F || D.Members != NoToken || isCalled(C, T[F->Name].Text) ||
        T.text({D.Type.Begin, F->Name}) == "void")
      continue;
    const Symbol &Function = S.declaredAt(F->Name);
    auto Discards = [&](unsigned Use) {
      return T.isAny(Use - 1, {";", "{", "}", ")", ":"}) &&
             T.is(T.after(Use + 1), ";");
    };
    if (Function.Declared.size() > 1 || !llvm::all_of(Function.Uses, Discards))
      continue;
    Change Drop{D.Whole, {{{D.Type.Begin, F->Name}, "void "}}};
    for (unsigned I = D.Body; I < D.Whole.End; ++I) {
      if (!T.is(I, "return"))
        continue;
      // A result that takes work to compute stays, as a statement.
      unsigned Dropped = T.is(I + 2, ";") ? I + 1 : I;
      Drop.Edits.push_back({{Dropped, Dropped + 1}});
    }
    All.add(std::move(Drop));
  }
  return All.propose();
}

/// The tokens of \p Body, with the arguments in place of the parameters.
static std::string substitute(const Syntax &S, Range Body,
                              ArrayRef<Range> Parameters,
                              ArrayRef<Range> Arguments) {
  std::map<unsigned, std::string> Values;
  for (auto [Parameter, Argument] : llvm::zip(Parameters, Arguments))
    for (unsigned Use : parameterOf(S, Parameter).Uses)
      Values[Use] = ("(" + S.T.text(Argument) + ")").str();
  std::string Text;
  for (unsigned I = Body.Begin; I < Body.End; ++I)
    Text += (Values.count(I) ? Values[I] : S.T[I].Text.str()) + " ";
  return Text;
}

/// A function that is called once takes the place of the call.
Proposal inlineFunctions(const Case &C) {
  Changes All(C);
  const Syntax &S = All.syntax();
  const Tokens &T = S.T;
  for (const Declaration &D : S.Declarations) {
    const Declarator *F = functionOf(D);
    if (!F || D.Body == NoToken || isCalled(C, T[F->Name].Text))
      continue;
    ArrayRef<unsigned> Uses = S.declaredAt(F->Name).Uses;
    if (Uses.size() != 1 || D.Whole.contains(Uses[0]) ||
        !T.is(Uses[0] + 1, "("))
      continue;
    Range Site{Uses[0], T.after(Uses[0] + 1)}, Body = T.inside(D.Body);
    auto Expand = [&](Range Part) {
      return substitute(S, Part, parametersOf(T, *F),
                        T.split(T.inside(Site.Begin + 1), ","));
    };
    if (T.is(Body.Begin, "return") && T.find(Body, {";"}) + 1 == Body.End)
      All.add({D.Whole,
               {{D.Whole},
                {Site, "(" + Expand({Body.Begin + 1, Body.End - 1}) + ")"}}});
    else if (T.is(Site.End, ";") &&
             T.isAny(Site.Begin - 1, {";", "{", "}", ")"}))
      All.add({D.Whole,
               {{D.Whole},
                {{Site.Begin, Site.End + 1}, "{" + Expand(Body) + "}"}}});
  }
  return All.propose();
}

} // namespace bpfhunt::c
