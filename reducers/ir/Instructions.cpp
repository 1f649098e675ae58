// Removes instructions, edges and blocks.

#include "reducers/ir/Passes.h"
#include "llvm/ADT/StringExtras.h"

namespace bpfhunt {

using namespace ir;

namespace {
/// Where an instruction is.
struct Site {
  size_t Item, Block, Line;
  bool EndsBlock;

  std::string &in(ir::Item &F) const {
    return F.Blocks[Block].Instructions[Line];
  }
};
} // namespace

/// \p Visit adds the edits for one instruction.
static Proposal
editInstructions(const Case &C,
                 function_ref<void(const Item &, Site, StringRef Instruction,
                                   std::vector<Edit> &)>
                     Visit) {
  Outline Module(C.Source);
  std::vector<Edit> Edits;
  for (auto [I, F] : llvm::enumerate(Module.Items))
    for (auto [J, B] : llvm::enumerate(F.Blocks))
      for (auto [K, Line] : llvm::enumerate(B.Instructions))
        Visit(F, {I, J, K, K + 1 == B.Instructions.size()}, Line, Edits);
  return proposeEdits(C, std::move(Module), std::move(Edits));
}

static Edit replacing(Site At, std::string With) {
  return {At.Item, [=](Item &F) { At.in(F) = With; }};
}

Proposal ir::dropInstructions(const Case &C) {
  return editInstructions(
      C, [](const Item &, Site At, StringRef, std::vector<Edit> &Edits) {
        if (!At.EndsBlock)
          Edits.push_back(replacing(At, ""));
      });
}

static std::vector<std::string> localOperandsOf(StringRef Instruction) {
  std::vector<std::string> Operands;
  std::vector<StringRef> Tokens = tokensOf(Instruction);
  for (size_t I = 1; I < Tokens.size(); ++I) {
    bool IsBlock = I + 1 < Tokens.size() && Tokens[I + 1] == "]";
    if (Tokens[I].starts_with("%") && !IsBlock && Tokens[I] != Tokens[0])
      Operands.push_back(Tokens[I].str());
  }
  return Operands;
}

/// The values that may stand for the result of the instruction at \p At. One
/// that converts or extracts never has its operand's type, but may undo what
/// the instruction before it did.
static std::vector<std::string> standInsFor(const Item &F, Site At) {
  const std::vector<std::string> &Lines = F.Blocks[At.Block].Instructions;
  std::vector<std::string> Own = localOperandsOf(Lines[At.Line]);
  std::vector<StringRef> Tokens = tokensOf(Lines[At.Line]);
  bool ChangesType =
      Tokens.size() > 2 &&
      llvm::is_contained({"trunc", "zext", "sext", "bitcast", "ptrtoint",
                          "inttoptr", "extractelement", "extractvalue"},
                         Tokens[2]);
  if (!ChangesType || Own.empty())
    return Own;
  for (StringRef Line : llvm::reverse(ArrayRef(Lines).take_front(At.Line)))
    if (resultOf(Line) == Own[0])
      return localOperandsOf(Line);
  return {};
}

/// The uses of a result take an earlier value. The types may not fit, which the
/// compiler says at once.
Proposal ir::forwardOperands(const Case &C) {
  return editInstructions(C, [](const Item &Function, Site At,
                                StringRef Instruction,
                                std::vector<Edit> &Edits) {
    std::string Result = resultOf(Instruction).str();
    if (Result.empty() || At.EndsBlock)
      return;
    for (const std::string &Operand : standInsFor(Function, At)) {
      Edits.push_back({At.Item, [=](Item &F) {
                         if (std::exchange(At.in(F), "").empty())
                           return;
                         replaceTokens(F, [&](StringRef Token) {
                           return Token == Result ? Operand : "";
                         });
                       }});
    }
  });
}

Proposal ir::foldBranches(const Case &C) {
  return editInstructions(C, [](const Item &F, Site At, StringRef Instruction,
                                std::vector<Edit> &Edits) {
    std::vector<StringRef> Targets = targetsOf(Instruction);
    for (StringRef Target : Targets)
      if (Targets.size() > 1)
        Edits.push_back(replacing(At, "br label " + Target.str()));
    if (Targets.size() == 1 && StringRef(F.Text).contains(" void @"))
      Edits.push_back(replacing(At, "ret void"));
  });
}

/// Puts the block that the branch \p At leads to in its place, if nothing else
/// leads there.
static void joinTarget(Item &F, Site At) {
  Block &From = F.Blocks[At.Block];
  // An earlier edit may have moved the branch.
  if (At.Line >= From.Instructions.size() || targetsOf(At.in(F)).empty())
    return;
  std::string Target = targetsOf(At.in(F))[0].str();
  size_t Edges = 0;
  forEachLine(F, [&](StringRef Line) {
    Edges += llvm::count(targetsOf(Line), Target);
  });
  auto To = llvm::find_if(F.Blocks,
                          [&](const Block &B) { return B.Label == Target; });
  if (Edges != 1 || To == F.Blocks.end() || &*To == &From ||
      To->Instructions.empty() ||
      StringRef(To->Instructions[0]).contains(" = phi "))
    return;
  At.in(F).clear();
  llvm::append_range(From.Instructions, std::exchange(To->Instructions, {}));
  replaceTokens(
      F, [&](StringRef Token) { return Token == Target ? From.Label : ""; });
}

Proposal ir::mergeBlocks(const Case &C) {
  return editInstructions(C, [](const Item &, Site At, StringRef Instruction,
                                std::vector<Edit> &Edits) {
    if (Instruction.starts_with("br label "))
      Edits.push_back({At.Item, [At](Item &F) { joinTarget(F, At); }});
  });
}

} // namespace bpfhunt
