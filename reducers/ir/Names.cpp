// Names local values before the passes, and renumbers metadata after them.

#include "reducers/ir/Passes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

namespace bpfhunt {

using namespace ir;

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
    replaceTokens(I, Named);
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
    replaceTokens(I, Renamed);
  }
  return Module.print();
}

} // namespace bpfhunt
