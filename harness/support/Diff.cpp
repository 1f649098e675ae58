#include "harness/support/Diff.h"

#include "llvm/ADT/STLExtras.h"

namespace bpfhunt {

/// The places in \p A and \p B of each line that they have in common.
static std::vector<std::pair<size_t, size_t>>
commonLines(ArrayRef<std::string> A, ArrayRef<std::string> B) {
  std::vector Length(A.size() + 1, std::vector<unsigned>(B.size() + 1));
  for (size_t I = A.size(); I--;)
    for (size_t J = B.size(); J--;)
      Length[I][J] = A[I] == B[J]
                         ? Length[I + 1][J + 1] + 1
                         : std::max(Length[I + 1][J], Length[I][J + 1]);
  std::vector<std::pair<size_t, size_t>> Common;
  for (size_t I = 0, J = 0; I < A.size() && J < B.size();)
    if (A[I] == B[J])
      Common.emplace_back(I++, J++);
    else
      ++(Length[I + 1][J] >= Length[I][J + 1] ? I : J);
  return Common;
}

std::vector<bool> sharedWith(ArrayRef<std::string> A, ArrayRef<std::string> B) {
  std::vector<bool> Shared(A.size());
  for (auto [InA, InB] : commonLines(A, B))
    Shared[InA] = true;
  return Shared;
}

std::vector<std::string> diffOf(ArrayRef<std::string> Before,
                                ArrayRef<std::string> After, size_t Context) {
  std::vector<std::string> All, Kept;
  std::vector Common = commonLines(Before, After);
  Common.emplace_back(Before.size(), After.size());
  for (size_t I = 0, J = 0; auto [InBefore, InAfter] : Common) {
    while (I < InBefore)
      All.push_back("-" + Before[I++]);
    while (J < InAfter)
      All.push_back("+" + After[J++]);
    if (I < Before.size())
      All.push_back(" " + Before[I++]), ++J;
  }
  bool IsCut = false;
  for (size_t At = 0; At < All.size(); ++At) {
    size_t From = At - std::min(At, Context);
    if (llvm::all_of(
            ArrayRef(All).drop_front(From).take_front(At - From + Context + 1),
            [](StringRef Line) { return Line.starts_with(" "); })) {
      IsCut = !Kept.empty();
      continue;
    }
    if (std::exchange(IsCut, false))
      Kept.push_back(" ...");
    Kept.push_back(All[At]);
  }
  return Kept;
}

} // namespace bpfhunt
