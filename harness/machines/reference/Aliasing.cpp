#include "harness/machines/reference/Aliasing.h"

namespace bpfhunt::ref {

/// Two tags alias if the base of one lies on the path of the other, at the same
/// offset, or if they belong to different systems of types.
static bool mayAlias(const AliasTag &A, const AliasTag &B) {
  for (auto [Outer, Inner] : {std::pair(&A, &B), {&B, &A}})
    for (auto [Type, Offset] : *Outer)
      if (Type == Inner->front().first)
        return Offset == Inner->front().second;
  return A.back().first != B.back().first;
}

bool Aliasing::allows(uint32_t &History, uint32_t Tag, bool Writes) {
  auto [Step, IsNew] = Next.try_emplace({History, Tag * 2 + Writes});
  if (IsNew) {
    Accesses All = Histories[History];
    bool IsAllowed = llvm::all_of(All, [&](auto Old) {
      return (!Writes && !Old.second) || mayAlias(Tags[Tag], Tags[Old.first]);
    });
    All.emplace(Tag, Writes);
    auto [Number, IsUnseen] = Numbers.try_emplace(All, Histories.size());
    if (IsUnseen)
      Histories.push_back(std::move(All));
    Step->second = {Number->second, IsAllowed};
  }
  History = Step->second.first;
  return Step->second.second;
}

} // namespace bpfhunt::ref
