// Applies edits, and repairs the functions that they leave broken.

#include "reducers/ir/Passes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include <set>

namespace bpfhunt {

using namespace ir;

/// For each block, one entry for each edge into it from a block that is
/// reached.
using Predecessors = llvm::StringMap<std::vector<std::string>>;

static Predecessors findEdges(const Item &Function) {
  llvm::StringMap<const Block *> ByLabel;
  for (const Block &B : Function.Blocks)
    ByLabel[B.Label] = &B;
  Predecessors Edges;
  Edges[Function.Blocks.front().Label];
  for (std::vector Work{&Function.Blocks.front()}; !Work.empty();) {
    const Block &From = *Work.back();
    Work.pop_back();
    for (StringRef Line : From.Instructions)
      for (StringRef Target : targetsOf(Line)) {
        if (!ByLabel.count(Target))
          continue;
        if (!Edges.count(Target))
          Work.push_back(ByLabel[Target]);
        Edges[Target].push_back(From.Label);
      }
  }
  return Edges;
}

static void prunePhi(std::string &Phi, std::vector<std::string> From) {
  std::vector<StringRef> Parts = splitAtCommas(Phi), Kept;
  std::vector<StringRef> Tokens = tokensOf(Parts[0]);
  // The first entry is the last bracket of the first part.
  int Depth = 0;
  auto Opener = llvm::find_if(llvm::reverse(Tokens), [&](StringRef Token) {
    return !(Depth += (Token == "]") - (Token == "["));
  });
  if (Opener == Tokens.rend())
    return;
  StringRef Head = Parts[0].take_front(Opener->begin() - Parts[0].begin());
  Parts[0] = Parts[0].drop_front(Head.size());
  for (StringRef Entry : Parts)
    if (auto Edge = llvm::find(From, Entry.rsplit(',').second.trim(" ]"));
        Edge != From.end()) {
      Kept.push_back(Entry);
      From.erase(Edge);
    }
  Phi = Kept.empty() ? "" : Head.str() + llvm::join(Kept, ", ");
}

/// `zeroinitializer` suits every type, and is only harder to read.
static std::string zeroFor(StringRef Instruction, StringRef Use) {
  StringRef Before = Instruction.take_front(Use.begin() - Instruction.begin());
  for (std::vector<StringRef> Tokens = tokensOf(Before);
       StringRef Token : llvm::reverse(Tokens)) {
    if (Token == "ptr" || Token == "*")
      return "null";
    if (Token.consume_front("i") && llvm::all_of(Token, llvm::isDigit))
      return "0";
    if (llvm::is_contained({">", "}", "float", "double"}, Token))
      break;
  }
  return "zeroinitializer";
}

/// Makes \p Function whole again after instructions or edges were removed:
/// drops the blocks and the phi entries that nothing leads to, and uses zero
/// for values that are gone.
static void repair(Item &Function, const Item &Before) {
  Predecessors Edges = findEdges(Function);
  std::erase_if(Function.Blocks,
                [&](const Block &B) { return !Edges.count(B.Label); });
  llvm::StringSet<> Gone;
  forEachLine(Before, [&](StringRef Line) { Gone.insert(resultOf(Line)); });
  for (Block &B : Function.Blocks)
    for (std::string &Instruction : B.Instructions) {
      if (StringRef(Instruction).contains(" = phi "))
        prunePhi(Instruction, Edges[B.Label]);
      Gone.erase(resultOf(Instruction));
    }
  forEachLine(Function, [&](std::string &Line) {
    Line = replaceTokens(Line, [&](StringRef Token) {
      return Gone.contains(Token) ? zeroFor(Line, Token) : "";
    });
  });
}

Proposal ir::proposeEdits(const Case &C, Outline Module,
                          std::vector<Edit> Edits) {
  size_t Units = Edits.size();
  return {Units, [&C, Module = std::move(Module),
                  Edits = std::move(Edits)](size_t Begin, size_t End) {
            Outline Copy = Module;
            std::set<size_t> Changed;
            for (size_t I = End; I-- > Begin;) {
              Edits[I].Apply(Copy.Items[Edits[I].Item]);
              Changed.insert(Edits[I].Item);
            }
            for (size_t Index : Changed)
              if (!Copy.Items[Index].Blocks.empty())
                repair(Copy.Items[Index], Module.Items[Index]);
            return C.withSource(Copy.print());
          }};
}

} // namespace bpfhunt
