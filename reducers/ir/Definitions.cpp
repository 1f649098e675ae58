// Removes globals, functions, types and the words that qualify them.

#include "reducers/engine/Liveness.h"
#include "reducers/ir/Passes.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Regex.h"

namespace bpfhunt {

using namespace ir;

/// Of \p Units, those go that nothing else needs.
static std::optional<Case> withoutUnused(const Case &C, Outline Module,
                                         ArrayRef<size_t> Units) {
  Liveness Graph(Module.Items.size());
  llvm::StringMap<size_t> ByName;
  std::vector<bool> MayGo(Module.Items.size());
  for (size_t Index : Units)
    MayGo[Index] = true;
  for (auto [Index, I] : llvm::enumerate(Module.Items))
    ByName[I.Name] = Index;
  for (auto [Index, I] : llvm::enumerate(Module.Items)) {
    bool IsCalled = llvm::any_of(
        C.Calls, [&](const Call &One) { return "@" + One.Function == I.Name; });
    if (IsCalled || (!MayGo[Index] && !I.isNode()))
      Graph.need(Graph.root(), Index);
    forEachLine(I, [&](StringRef Line) {
      for (StringRef Token : tokensOf(Line))
        if (auto Found = ByName.find(Token); Found != ByName.end())
          Graph.need(Index, Found->second);
    });
  }
  std::vector<bool> Live = Graph.solve();
  if (llvm::all_of(Units, [&](size_t Index) { return Live[Index]; }))
    return std::nullopt;
  for (size_t Index : Units)
    if (!Live[Index])
      Module.Items[Index] = {};
  return C.withSource(Module.print());
}

Proposal ir::dropUnusedItems(const Case &C) {
  Outline Module(C.Source);
  std::vector<size_t> Units;
  for (auto [Index, I] : llvm::enumerate(Module.Items))
    if (!I.isNode())
      Units.push_back(Index);
  return {Units.size(), [&C, Module, Units](size_t Begin, size_t End) {
            return withoutUnused(C, Module,
                                 ArrayRef(Units).slice(Begin, End - Begin));
          }};
}

Proposal ir::dropBodies(const Case &C) {
  static const llvm::Regex Linkage(
      "^define( (internal|private|weak[_a-z]*|linkonce[_a-z]*))?");
  Outline Module(C.Source);
  std::vector<Edit> Edits;
  for (auto [Index, I] : llvm::enumerate(Module.Items))
    if (!I.Blocks.empty())
      Edits.push_back({Index, [](Item &F) {
                         StringRef Head = StringRef(F.Text).rtrim(" {");
                         for (StringRef Tail :
                              {" !", " comdat", " personality "})
                           Head = Head.split(Tail).first;
                         F.Text = Linkage.sub("declare", Head);
                         F.Blocks.clear();
                       }});
  return proposeEdits(C, std::move(Module), std::move(Edits));
}

/// What a line is valid without. A match is removed wherever it stands.
static constexpr StringRef Optional[] = {
    " #[0-9]+",
    ",? align [0-9]+",
    ",? section \"[^\"]*\"",
    " (dereferenceable|captures|range|initializes)\\(([^()]|\\([^()]*\\))*\\)",
    " dso_local",
    " (local_)?unnamed_addr",
    " (noundef|nonnull|nocapture|noalias|readonly|readnone|writeonly)",
    " (nsw|nuw|nneg|exact|disjoint|samesign|inbounds)",
    " (internal|hidden|weak)",
    " volatile",
    " (signext|zeroext)",
    "tail ",
};

Proposal ir::dropKeywords(const Case &C) {
  static const std::vector<llvm::Regex> Patterns(std::begin(Optional),
                                                 std::end(Optional));
  Outline Module(C.Source);
  std::vector<Edit> Edits;
  for (auto [Index, I] : llvm::enumerate(Module.Items))
    for (const llvm::Regex &Pattern : Patterns) {
      bool Found = false;
      forEachLine(I, [&](StringRef Line) { Found |= Pattern.match(Line); });
      if (Found && !I.isNode() && !StringRef(I.Text).starts_with("attributes"))
        Edits.push_back({Index, [&Pattern](Item &Changed) {
                           forEachLine(Changed, [&](std::string &Line) {
                             while (Pattern.match(Line))
                               Line = Pattern.sub("", Line);
                           });
                         }});
    }
  return proposeEdits(C, std::move(Module), std::move(Edits));
}

} // namespace bpfhunt
