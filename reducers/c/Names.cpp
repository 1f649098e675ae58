#include "reducers/c/Syntax.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"

namespace bpfhunt::c {

namespace {

/// The symbols that are in scope, as the tokens are read in order.
class Scopes {
public:
  explicit Scopes(Syntax &S) : S(S) {}

  void enter(const Binding &B) {
    std::vector<Entry> &Stack = visible(B.In, B.Name, B.Scope.Begin);
    // A second declaration in one scope is of the same thing.
    if (Stack.empty() || Stack.back().Scope.Begin != B.Scope.Begin) {
      Stack.push_back({B.Scope, static_cast<unsigned>(S.Symbols.size())});
      S.Symbols.push_back({B.In, B.Name});
    }
    S.Symbols[Stack.back().Id].Declared.push_back(B.At);
    S.Declares[B.At] = Stack.back().Id;
  }

  bool use(Symbol::Space In, StringRef Name, unsigned At) {
    std::vector<Entry> &Stack = visible(In, Name, At);
    if (Stack.empty())
      return false;
    if (unsigned Id = Stack.back().Id; Id != S.Declares[At]) {
      S.Symbols[Id].Uses.push_back(At);
      S.Used[At].push_back(Id);
    }
    return true;
  }

private:
  struct Entry {
    Range Scope;
    unsigned Id;
  };

  std::vector<Entry> &visible(Symbol::Space In, StringRef Name, unsigned At) {
    std::vector<Entry> &Stack = Stacks[In][Name];
    while (!Stack.empty() && Stack.back().Scope.End <= At)
      Stack.pop_back();
    return Stack;
  }

  Syntax &S;
  llvm::StringMap<std::vector<Entry>> Stacks[Symbol::Member + 1];
};

} // namespace

void resolveNames(Syntax &S, std::vector<Binding> Bindings) {
  const Tokens &T = S.T;
  S.Used.resize(T.size());
  S.Declares.assign(T.size(), NoToken);
  sortStably(Bindings, [](const Binding &B) { return B.Scope.Begin; });

  Scopes Visible(S);
  ArrayRef<Binding> Rest = Bindings;
  for (unsigned I = 0; I < T.size(); ++I) {
    for (; !Rest.empty() && Rest.front().Scope.Begin <= I; Rest.consume_front())
      Visible.enter(Rest.front());
    if (T[I].Kind == Token::Directive) {
      for (StringRef Word : wordsOf(T[I].Text))
        for (auto In : {Symbol::Ordinary, Symbol::Tag, Symbol::Member})
          Visible.use(In, Word, I);
    } else if (T[I].Kind == Token::Name && S.Declares[I] == NoToken) {
      Symbol::Space Likely = T.isAny(I - 1, {".", "->"}) ? Symbol::Member
                             : T[I - 1].Kind == Token::RecordWord
                                 ? Symbol::Tag
                                 : Symbol::Ordinary;
      // C++, macros and offsetof name tags and members without a sign of it.
      for (auto In : {Likely, Symbol::Ordinary, Symbol::Tag, Symbol::Member})
        if (Visible.use(In, T[I].Text, I))
          break;
    }
  }
}

const Symbol &Syntax::declaredAt(unsigned Index) const {
  static const Symbol Nothing;
  return Index < Declares.size() && Declares[Index] != NoToken
             ? Symbols[Declares[Index]]
             : Nothing;
}

} // namespace bpfhunt::c
