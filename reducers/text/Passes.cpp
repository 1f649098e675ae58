#include "reducers/text/Passes.h"
#include "llvm/ADT/StringExtras.h"

namespace bpfhunt {

/// One unit for each of \p Parts, which lie in the source in the order of their
/// ends, and may nest.
static Proposal dropParts(const Case &C, std::vector<StringRef> Parts) {
  size_t Units = Parts.size();
  return {Units, [&C, Parts = std::move(Parts)](size_t Begin, size_t End) {
            std::vector<StringRef> Kept;
            StringRef Rest = C.Source;
            for (size_t I = End; I-- > Begin;)
              if (Parts[I].end() <= Rest.end()) {
                Kept.push_back(Rest.take_back(Rest.end() - Parts[I].end()));
                Rest = Rest.take_front(Parts[I].begin() - Rest.begin());
              }
            Kept.push_back(Rest);
            return C.withSource(llvm::join(llvm::reverse(Kept), ""));
          }};
}

static Proposal dropLines(const Case &C) {
  std::vector<StringRef> Lines;
  for (StringRef Rest = C.Source; !Rest.empty();
       Rest = Rest.drop_front(Lines.back().size()))
    Lines.push_back(Rest.take_front(Rest.split('\n').first.size() + 1));
  return dropParts(C, std::move(Lines));
}

/// Empties each pair of brackets.
static Proposal dropGroups(const Case &C) {
  constexpr StringRef Openers = "([{", Closers = ")]}";
  StringRef Source = C.Source;
  std::vector<StringRef> Groups;
  std::vector<size_t> Open;
  for (auto [At, Character] : llvm::enumerate(Source))
    if (Openers.contains(Character)) {
      Open.push_back(At);
    } else if (!Open.empty() &&
               Closers.find(Character) == Openers.find(Source[Open.back()])) {
      Groups.push_back(Source.slice(Open.back() + 1, At));
      Open.pop_back();
    }
  return dropParts(C, std::move(Groups));
}

static Proposal dropWords(const Case &C) {
  std::vector<StringRef> Words;
  for (StringRef Rest = C.Source; !(Rest = Rest.ltrim()).empty();
       Rest = Rest.drop_front(Words.back().size())) {
    size_t Length = Rest.take_until(llvm::isSpace).size();
    Words.push_back(
        Rest.take_front(Length + Rest.substr(Length).starts_with(" ")));
  }
  return dropParts(C, std::move(Words));
}

static constexpr Pass Passes[] = {
    {"lines", dropLines, Effect::Rewrites, Pace::Bulk},
    {"groups", dropGroups, Effect::Rewrites, Pace::Steady},
    {"words", dropWords, Effect::Rewrites, Pace::Slow},
};

ArrayRef<Pass> passesOverText() { return Passes; }

} // namespace bpfhunt
