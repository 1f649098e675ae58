// Removes comments and preprocessor lines. Macros go as unused definitions.

#include "reducers/c/Changes.h"
#include "reducers/c/Passes.h"

namespace bpfhunt::c {

Proposal dropComments(const Case &C) {
  std::shared_ptr<const Syntax> S = outlineOf(C);
  return {S->T.comments().size(), [&C, S](size_t Begin, size_t End) {
            std::string Out;
            const char *From = S->T.source().begin();
            for (StringRef Comment :
                 S->T.comments().slice(Begin, End - Begin)) {
              Out.append(From, Comment.begin()).append(" ");
              From = Comment.end();
            }
            return C.withSource(Out.append(From, S->T.source().end()));
          }};
}

static bool isConditional(StringRef Name) {
  return Name.starts_with("if") || Name.starts_with("el") || Name == "endif";
}

Proposal dropDirectives(const Case &C) {
  Changes All(C);
  const Tokens &T = All.syntax().T;
  std::vector<Range> Pushes;
  for (unsigned I = 0; I < T.size(); ++I) {
    if (T[I].Kind != Token::Directive)
      continue;
    StringRef Name = directiveName(T[I].Text);
    Range Line{I, I + 1};
    if (Name == "pragma" && T[I].Text.contains("push")) {
      Pushes.push_back(Line);
    } else if (Name == "pragma" && T[I].Text.contains("pop") &&
               !Pushes.empty()) {
      All.add({Line, {{Pushes.back()}, {Line}}});
      Pushes.pop_back();
    } else if (Name != "define" && !isConditional(Name)) {
      All.remove(Line);
    }
  }
  for (Range Line : Pushes)
    All.remove(Line);
  return All.propose();
}

/// Each group from #if to #endif gives way to nothing, or to one of its arms.
Proposal resolveConditionals(const Case &C) {
  Changes All(C);
  const Tokens &T = All.syntax().T;
  std::vector<std::vector<unsigned>> Open;
  for (unsigned I = 0; I < T.size(); ++I) {
    if (T[I].Kind != Token::Directive)
      continue;
    StringRef Name = directiveName(T[I].Text);
    if (Name.starts_with("if"))
      Open.emplace_back();
    if (Open.empty() || !isConditional(Name))
      continue;
    std::vector<unsigned> &Lines = Open.back();
    Lines.push_back(I);
    if (Name != "endif")
      continue;
    Range Whole{Lines.front(), I + 1};
    All.remove(Whole);
    for (size_t Arm = Lines.size() - 1; Arm > 0; --Arm)
      All.keepOnly(Whole, {Lines[Arm - 1] + 1, Lines[Arm]});
    Open.pop_back();
  }
  return All.propose();
}

} // namespace bpfhunt::c
