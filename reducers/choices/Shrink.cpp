// The passes of the shrinker, after Hypothesis. Every test is a compile, so
// large edits come first and small numbers are left alone unless the text
// gains.

#include "reducers/choices/Shrink.h"

#include "reducers/choices/Shrinker.h"

#include "llvm/ADT/STLExtras.h"

#include <bit>

namespace bpfhunt {

/// Below this a choice is taken for one of a few options, not for a number.
constexpr uint64_t FewOptions = 16;
/// A depth is lowered to within one part in this many.
constexpr uint64_t DepthPrecision = 32;
/// From this many elements on, a list is first tried without all of them.
constexpr unsigned LongList = 3;

/// Calls \p Edit with the index of each span, the longest first, while edits
/// change the spans.
static void forEachSpan(Shrinker &S, function_ref<void(size_t)> Edit) {
  using Rank = std::tuple<uint32_t, uint32_t, size_t>;
  Rank Last = {UINT32_MAX, 0, 0};
  while (!S.stopped()) {
    std::optional<Rank> Next;
    for (auto [Index, Each] : llvm::enumerate(S.best().Spans)) {
      Rank R = {Each.End - Each.Begin, Each.Begin, Index};
      if (Each.End > Each.Begin && R < Last && (!Next || R > *Next))
        Next = R;
    }
    if (!Next)
      return;
    Last = *Next;
    Edit(std::get<2>(Last));
  }
}

static bool isElement(const Attempt &A, const Span &S) {
  return S.InList && A.Made[S.Begin] != 0;
}

/// The elements of a list, from the one at \p Index on.
static std::vector<Span> elementsFrom(const Attempt &A, size_t Index) {
  std::vector<Span> Elements = {A.Spans[Index]};
  for (const Span &S : ArrayRef(A.Spans).drop_front(Index + 1))
    if (S.Begin == Elements.back().End && S.Label == Elements.back().Label &&
        isElement(A, S))
      Elements.push_back(S);
  return Elements;
}

static bool startsList(const Attempt &A, size_t Index) {
  const Span &First = A.Spans[Index];
  return isElement(A, First) && llvm::none_of(A.Spans, [&](const Span &S) {
           return S.End == First.Begin && S.Label == First.Label &&
                  isElement(A, S);
         });
}

/// Cuts long lists down to nothing, to their first element, or by half.
static void cutLists(Shrinker &S) {
  for (size_t Index = S.best().Spans.size(); Index-- && !S.stopped();) {
    if (Index >= S.best().Spans.size() || !startsList(S.best(), Index))
      continue;
    std::vector<Span> List = elementsFrom(S.best(), Index);
    if (List.size() < LongList)
      continue;
    for (size_t Keep : {size_t(0), size_t(1), List.size() / 2})
      if (S.tryReplacing(List[Keep].Begin, List.back().End, {}))
        break;
  }
}

static void deleteElements(Shrinker &S) {
  forEachSpan(S, [&](size_t Index) {
    Span Each = S.best().Spans[Index];
    if (isElement(S.best(), Each))
      S.tryReplacing(Each.Begin, Each.End, {});
  });
}

/// Replaces a construct by one of the same label within it.
static void hoistDescendants(Shrinker &S) {
  forEachSpan(S, [&](size_t Index) {
    const Attempt &Best = S.best();
    Span Outer = Best.Spans[Index];
    for (size_t I = Index + 1;
         I < Best.Spans.size() && Best.Spans[I].Begin < Outer.End; ++I) {
      Span Inner = Best.Spans[I];
      if (Inner.Label != Outer.Label ||
          (Inner.InList && !isElement(Best, Inner)))
        continue;
      Values Part(Best.Made.begin() + Inner.Begin,
                  Best.Made.begin() + Inner.End);
      if (S.tryRefilling(Index, Part))
        return;
    }
  });
}

static void zeroSpans(Shrinker &S) {
  forEachSpan(S, [&](size_t Index) {
    Span Each = S.best().Spans[Index];
    if (!Each.InList)
      S.tryRefilling(Index, {});
    else if (isElement(S.best(), Each))
      S.tryRefilling(Index, {1});
  });
}

/// Bisects the number of bits, and for a depth the rest too.
static void lowerNumber(Shrinker &S, size_t Position) {
  auto Current = [&] {
    return Position < S.best().Made.size() ? S.best().Made[Position] : 0;
  };
  uint64_t DepthBefore = S.best().Result.Depth;
  bool IsDepth = DepthBefore && Current() <= 4 * DepthBefore;
  uint64_t Low = 1;
  while (std::bit_width(Current()) > std::bit_width(Low) + 1) {
    uint64_t Middle =
        uint64_t(1) << ((std::bit_width(Low) + std::bit_width(Current())) / 2 -
                        1);
    if (!S.trySetting(Position, Middle, Gain::Shorter))
      Low = Middle;
  }
  while (IsDepth && Current() > Low + 1 + Current() / DepthPrecision) {
    uint64_t Middle = Low + (Current() - Low) / 2;
    if (!S.trySetting(Position, Middle, Gain::Shorter))
      Low = Middle;
  }
}

static bool marksElement(const Attempt &A, size_t Position) {
  return llvm::any_of(
      A.Spans, [&](const Span &S) { return S.InList && S.Begin == Position; });
}

static void lowerChoices(Shrinker &S) {
  for (size_t At = 0; At < S.best().Made.size() && !S.stopped(); ++At) {
    uint64_t Value = S.best().Made[At];
    if (Value == 0 || marksElement(S.best(), At) ||
        S.trySetting(At, 0, Gain::Any))
      continue;
    bool Lowered = false;
    for (uint64_t Lower = 1;
         !Lowered && Lower < (Value < FewOptions ? Value : 3); ++Lower)
      Lowered = S.trySetting(At, Lower, Gain::Shorter);
    if (!Lowered && Value >= FewOptions)
      lowerNumber(S, At);
  }
}

/// A failure may need an argument to equal a constant, whatever both are.
static void lowerEqualNumbers(Shrinker &S) {
  std::map<uint64_t, unsigned> Counts;
  for (uint64_t Value : S.best().Made)
    ++Counts[Value];
  for (auto [Value, Count] : Counts) {
    if (Value < FewOptions || Count < 2)
      continue;
    for (uint64_t Lower : {0, 2, 1}) {
      Values Edited = S.best().Made;
      llvm::replace(Edited, Value, Lower);
      if (S.tryValues(std::move(Edited), Gain::Shorter))
        break;
    }
  }
}

constexpr void (*Passes[])(Shrinker &) = {cutLists,         deleteElements,
                                          hoistDescendants, zeroSpans,
                                          lowerChoices,     lowerEqualNumbers};

/// Whether the text changed.
static bool runPasses(Shrinker &S) {
  std::string Before = S.best().Text;
  for (auto *Pass : Passes)
    Pass(S);
  return S.best().Text != Before && !S.stopped();
}

Expected<Shrunk> shrinkChoices(const Family &From,
                               const Capabilities &Supported,
                               std::vector<uint64_t> Values,
                               function_ref<bool(const Case &)> StillFails,
                               function_ref<bool()> Stop) {
  Shrinker S(From, Supported, StillFails, Stop);
  if (Error E = S.start(std::move(Values)))
    return E;
  for (bool Derailing : {false, true}) {
    S.AllowsDerailing = Derailing;
    while (runPasses(S))
      continue;
  }
  return Shrunk{S.best().Made, S.best().Result};
}

} // namespace bpfhunt
