// Edits that need no grammar: single tokens, balanced groups and names.

#include "reducers/c/Changes.h"
#include "reducers/c/Passes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

namespace bpfhunt::c {

/// For what the outline misreads or does not model: macros' arguments, inline
/// assembly, templates.
Proposal dropTokens(const Case &C) {
  Changes All(C);
  const Syntax &S = All.syntax();
  const Tokens &T = S.T;
  for (unsigned I = 0; I < T.size(); ++I) {
    if (T.is(I, "[") && !T.is(I + 1, "]"))
      All.remove({I, T.after(I)});
    else if (T.is(I, "{") && !T.is(I - 1, "="))
      All.remove(T.inside(I));
    else if (T.isAny(I, {".", "->"}))
      All.remove({I, I + 2});
    else if (T.isAny(I, {"*", "&", "++", "--"}) ||
             (T[I].Kind == Token::Literal && T[I + 1].Kind == Token::Literal))
      All.remove({I, I + 1});
    else if (T[I].Kind == Token::Name && S.Used[I].empty() &&
             S.Declares[I] == NoToken)
      All.remove({I, T.isAny(I + 1, {"(", ":"}) ? T.after(I + 1) : I + 1});

    // The arguments of what the file does not declare, and of variadic calls.
    if (T.is(I, "(") && S.Declares[I - (I > 0)] == NoToken)
      All.removeEachItem(I);
  }
  return All.propose();
}

/// Names that people chose help the reader, and some, such as a map's `value`,
/// matter to the compiler. Numbered and very long ones do neither.
static bool isMachineMade(StringRef Name) {
  constexpr size_t Short = 2, Long = 16;
  return Name.size() > Long ||
         (Name.size() > Short && llvm::isDigit(Name.back()) &&
          !Name.starts_with("__"));
}

/// The functions without a body, and the variables that are declared `extern`.
static std::set<StringRef> externsOf(const Syntax &S) {
  std::set<StringRef> Declared, Defined;
  for (const Declaration &D : S.Declarations)
    for (const Declarator &Each : D.Declarators) {
      if (Each.Name == NoToken)
        continue;
      if (D.Body != NoToken)
        Defined.insert(S.T[Each.Name].Text);
      else if (Each.Parameters != NoToken ||
               S.T.is(D.Specifiers.Begin, "extern"))
        Declared.insert(S.T[Each.Name].Text);
    }
  std::erase_if(Declared, [&](StringRef Name) { return Defined.count(Name); });
  return Declared;
}

Proposal shortenNames(const Case &C) {
  Changes All(C);
  const Syntax &S = All.syntax();
  const Tokens &T = S.T;
  llvm::StringSet<> Taken, Fixed;
  llvm::StringMap<std::vector<unsigned>> Spelled;
  for (unsigned I = 0; I < T.size(); ++I) {
    Spelled[T[I].Text].push_back(I);
    for (StringRef Word : wordsOf(T[I].Text)) {
      Taken.insert(Word);
      if (T[I].Kind != Token::Name)
        Fixed.insert(Word);
    }
  }

  // What stands in for an extern in a call gives values that follow its name.
  if (!C.Calls.empty())
    Fixed.insert_range(externsOf(S));

  for (const Symbol &Old : S.Symbols) {
    if (!isMachineMade(Old.Name) || !Fixed.insert(Old.Name).second)
      continue;
    unsigned First = Old.Declared.front();
    StringRef Letters = Old.In == Symbol::Tag  ? "stuvw"
                        : T.is(First + 1, "(") ? "fgh"
                                               : "abcdeijkmnpqrxyz";
    const char *Free = llvm::find_if(Letters, [&](const char &Letter) {
      return Taken.insert(StringRef(&Letter, 1)).second;
    });
    if (Free == Letters.end())
      continue;
    std::string New(1, *Free);
    Change Rename{{First, First + 1}};
    for (unsigned I : Spelled[Old.Name])
      Rename.Edits.push_back({{I, I + 1}, New});
    Rename.Adjust = [New, Name = Old.Name](std::vector<Call> &Calls) {
      for (Call &One : Calls)
        if (One.Function == Name)
          One.Function = New;
    };
    All.add(std::move(Rename));
  }
  return All.propose();
}

} // namespace bpfhunt::c
