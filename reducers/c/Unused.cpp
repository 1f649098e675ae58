// Removes declarations that nothing else needs. Of a run of them, only those go
// that the rest of the file does not name, so each candidate still compiles.

#include "reducers/c/Changes.h"
#include "reducers/c/Passes.h"
#include "reducers/engine/Liveness.h"

namespace bpfhunt::c {

static std::optional<Case> withoutUnused(const Case &C, const Syntax &S,
                                         std::vector<Range> Units, Place In) {
  llvm::sort(Units, [](Range A, Range B) { return A.Begin < B.Begin; });
  // The nodes are the units, then the symbols.
  Liveness Graph(Units.size() + S.Symbols.size());
  std::vector<size_t> Open;
  for (unsigned I = 0, Next = 0; I < S.T.size(); ++I) {
    while (!Open.empty() && Units[Open.back()].End <= I)
      Open.pop_back();
    for (; Next < Units.size() && Units[Next].Begin == I; ++Next) {
      if (!Open.empty())
        Graph.need(Next, Open.back());
      Open.push_back(Next);
    }
    size_t Owner = Open.empty() ? Graph.root() : Open.back();
    for (unsigned Id : S.Used[I])
      Graph.need(Owner, Units.size() + Id);

    // Many records may have a member of one name, so it keeps none of them.
    const Symbol &Declared = S.declaredAt(I);
    if (Declared.Name.empty() ||
        (Declared.In == Symbol::Member && In != Place::Record))
      continue;
    Graph.need(Units.size() + S.Declares[I], Owner);
    if (In == Place::File && isCalled(C, Declared.Name))
      Graph.need(Graph.root(), Owner);
  }

  std::vector<bool> Live = Graph.solve();
  std::vector<Edit> Edits;
  for (auto [Index, Unit] : llvm::enumerate(Units))
    if (!Live[Index])
      Edits.push_back({Unit});
  if (Edits.empty())
    return std::nullopt;
  return C.withSource(applyEdits(S.T, std::move(Edits)));
}

static Proposal dropUnused(const Case &C, Place In) {
  std::shared_ptr<const Syntax> S = outlineOf(C);
  std::vector<Range> Units;
  for (const Declaration &D : S->Declarations)
    if (D.In == In)
      Units.push_back(D.Whole);
  return {Units.size(), [&C, S, Units, In](size_t Begin, size_t End) {
            return withoutUnused(C, *S,
                                 ArrayRef(Units).slice(Begin, End - Begin), In);
          }};
}

Proposal dropUnusedDefinitions(const Case &C) {
  return dropUnused(C, Place::File);
}

Proposal dropUnusedLocals(const Case &C) { return dropUnused(C, Place::Block); }

Proposal dropUnusedMembers(const Case &C) {
  return dropUnused(C, Place::Record);
}

} // namespace bpfhunt::c
