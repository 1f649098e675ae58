#include "reducers/c/Changes.h"

namespace bpfhunt::c {

std::shared_ptr<const Syntax> outlineOf(const Case &C) {
  struct Parsed {
    explicit Parsed(std::string Text) : Source(std::move(Text)) {}
    std::string Source;
    Syntax Outline{Source};
  };
  static thread_local std::shared_ptr<Parsed> Last;
  if (!Last || Last->Source != C.Source)
    Last = std::make_shared<Parsed>(C.Source);
  return {Last, &Last->Outline};
}

/// Appends \p Text so that it does not fuse with the token before it.
static void append(std::string &Out, StringRef Text) {
  auto InOperator = [](char C) { return StringRef("+-*/&|<>=").contains(C); };
  if (!Out.empty() && !Text.empty() &&
      ((isInWord(Out.back()) && isInWord(Text.front())) ||
       (InOperator(Out.back()) && InOperator(Text.front()))))
    Out += ' ';
  Out += Text;
}

std::string applyEdits(const Tokens &T, std::vector<Edit> Edits) {
  llvm::erase_if(Edits, [](const Edit &E) { return !E.Where.size(); });
  llvm::sort(Edits, [](const Edit &A, const Edit &B) {
    return A.Where.Begin < B.Where.Begin;
  });
  std::string Out;
  StringRef Rest = T.source();
  for (const Edit &E : Edits) {
    StringRef Old = T.text(E.Where);
    if (Old.begin() < Rest.begin())
      continue;
    append(Out, Rest.take_front(Old.begin() - Rest.begin()));
    append(Out, E.With);
    Rest = Rest.drop_front(Old.end() - Rest.begin());
    // A line that is left blank goes too.
    StringRef Before = StringRef(Out).rtrim(" \t"), After = Rest.ltrim(" \t");
    if ((Before.empty() || Before.back() == '\n') &&
        After.consume_front("\n")) {
      Out.resize(Before.size());
      Rest = After;
    }
  }
  append(Out, Rest);
  return Out;
}

Changes::Changes(const Case &C) : Input(C), Outline(outlineOf(C)) {}

void Changes::replace(Range Where, const Twine &With) {
  if (Where.Begin < Where.End)
    add({Where, {{Where, With.str()}}});
}

void Changes::keepOnly(Range Whole, Range Part) {
  add({Whole, {{{Whole.Begin, Part.Begin}}, {{Part.End, Whole.End}}}});
}

void Changes::removeEachItem(unsigned Opener) {
  const Tokens &T = Outline->T;
  std::vector<Range> Items = T.split(T.inside(Opener), ",");
  if (Items.size() > 1)
    for (size_t I = 0; I < Items.size(); ++I)
      remove(withSeparator(Items, I));
}

/// Marks the tokens of \p One, unless another change has some of them.
static bool claim(const Change &One, std::vector<bool> &Taken) {
  for (const Edit &E : One.Edits)
    for (unsigned I = E.Where.Begin; I < E.Where.End; ++I)
      if (I >= Taken.size() || Taken[I])
        return false;
  for (const Edit &E : One.Edits)
    for (unsigned I = E.Where.Begin; I < E.Where.End; ++I)
      Taken[I] = true;
  return true;
}

Proposal Changes::propose() {
  // Of two changes to one range, the one that was added first is tried first.
  std::reverse(List.begin(), List.end());
  sortStably(List, [](const Change &One) {
    return std::pair(One.About.End, NoToken - One.About.Begin);
  });
  size_t Units = List.size();
  return {Units, [&C = Input, S = Outline, List = std::move(List)](size_t Begin,
                                                                   size_t End) {
            Case Result = C.withSource("");
            std::vector<bool> Taken(S->T.size());
            std::vector<Edit> Edits;
            for (size_t I = End; I-- > Begin;) {
              if (!claim(List[I], Taken))
                continue;
              llvm::append_range(Edits, List[I].Edits);
              if (List[I].Adjust)
                List[I].Adjust(Result.Calls);
            }
            Result.Source = applyEdits(S->T, std::move(Edits));
            return Result;
          }};
}

Range withSeparator(ArrayRef<Range> Items, size_t Index) {
  if (Index > 0)
    return {Items[Index - 1].End, Items[Index].End};
  return {Items[0].Begin, Items.size() > 1 ? Items[1].Begin : Items[0].End};
}

bool isCalled(const Case &C, StringRef Function) {
  return llvm::any_of(
      C.Calls, [&](const Call &One) { return One.Function == Function; });
}

bool isUsedOutside(const Syntax &S, Range Whole) {
  // Looking at every token of every nested statement would be quadratic.
  constexpr unsigned MaxTokens = 2000;
  if (Whole.size() > MaxTokens)
    return false;
  for (unsigned I = Whole.Begin; I < Whole.End; ++I)
    if (const Symbol &Name = S.declaredAt(I);
        Name.In == Symbol::Ordinary && !Name.Uses.empty() &&
        !(Whole.contains(Name.Uses.front()) &&
          Whole.contains(Name.Uses.back())))
      return true;
  return false;
}

} // namespace bpfhunt::c
