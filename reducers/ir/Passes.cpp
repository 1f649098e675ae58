#include "reducers/ir/Passes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include <map>

namespace bpfhunt {

using namespace ir;
using enum Effect;
using enum Pace;

static constexpr Pass Items{"definitions", dropUnusedItems, KeepsMeaning, Bulk};

static constexpr Pass Passes[] = {
    Items,
    {"bodies", dropBodies, Rewrites, Bulk},
    {"debug elements", dropElements, KeepsMeaning, Bulk},
    {"branches", foldBranches, Rewrites, Bulk},
    {"instructions", dropInstructions, Rewrites, Bulk},
    Items,
    {"attachments", dropAttachments, KeepsMeaning, Bulk},
    {"operands", forwardOperands, Rewrites, Steady},
    {"blocks", mergeBlocks, KeepsMeaning, Bulk},
    {"debug fields", dropFields, KeepsMeaning, Bulk},
    {"debug types", bypassNodes, KeepsMeaning, Steady},
    {"keywords", dropKeywords, Rewrites, Bulk},
    Items,
};

ArrayRef<Pass> passesOverIR() { return Passes; }

Proposal ir::proposeEdits(const Case &C, Outline Module,
                          std::vector<Edit> Edits) {
  size_t Units = Edits.size();
  return {Units, [&C, Module = std::move(Module),
                  Edits = std::move(Edits)](size_t Begin, size_t End) {
            Outline Copy = Module;
            std::map<size_t, bool> Changed;
            for (size_t I = End; I-- > Begin;) {
              Edits[I].Apply(Copy.Items[Edits[I].Item]);
              Changed[Edits[I].Item];
            }
            for (auto [Index, Unused] : Changed)
              if (!Copy.Items[Index].Blocks.empty())
                repair(Copy.Items[Index], Module.Items[Index]);
            return withSource(C, Copy.print());
          }};
}

static bool isNumbered(StringRef Name) {
  return Name.consume_front("%") && !Name.empty() &&
         llvm::all_of(Name, llvm::isDigit);
}

std::string nameValues(StringRef Source) {
  Outline Module(Source);
  auto Named = [](StringRef Token) {
    return isNumbered(Token) ? "%v" + Token.drop_front().str() : "";
  };
  for (Item &I : Module.Items) {
    // An entry block without a label takes the number after the parameters'.
    if (!I.Blocks.empty() && I.Blocks[0].Label.empty())
      I.Blocks[0].Label =
          "%" + std::to_string(llvm::count_if(tokensOf(I.Text), isNumbered));
    forEachLine(I,
                [&](std::string &Line) { Line = replaceTokens(Line, Named); });
    for (Block &B : I.Blocks)
      B.Label = replaceTokens(B.Label, Named);
  }
  return Module.print();
}

std::string renumberNodes(StringRef Source) {
  Outline Module(Source);
  llvm::StringMap<std::string> Names;
  for (const Item &I : Module.Items)
    if (I.isNode())
      Names.try_emplace(I.Name, "!" + std::to_string(Names.size()));
  auto Renamed = [&](StringRef Token) { return Names.lookup(Token); };
  for (Item &I : Module.Items) {
    I.Name = replaceTokens(I.Name, Renamed);
    forEachLine(
        I, [&](std::string &Line) { Line = replaceTokens(Line, Renamed); });
  }
  return Module.print();
}

} // namespace bpfhunt
