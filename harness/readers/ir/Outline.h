// The outline of textual IR: its definitions, blocks and instructions, as text.
// LLVM's own parser would print it back in this release's dialect.

#ifndef BPFHUNT_HARNESS_READERS_IR_OUTLINE_H
#define BPFHUNT_HARNESS_READERS_IR_OUTLINE_H

#include "harness/support/LLVM.h"
#include <string>
#include <vector>

namespace bpfhunt {

namespace ir {

struct Block {
  /// As an operand names it, "%exit"; empty for an entry block without a label.
  std::string Label;
  std::vector<std::string> Instructions;
};

/// Anything at the top level of a module.
struct Item {
  /// What it defines: "@f", "%struct.s", "!7", "#0"; empty for the rest.
  std::string Name;
  /// For a function's definition, its first line.
  std::string Text;
  std::vector<Block> Blocks;

  /// Numbered metadata, which counts only while something refers to it.
  bool isNode() const { return StringRef(Name).starts_with("!"); }
};

struct Outline {
  explicit Outline(StringRef Source);

  std::vector<Item> Items;

  /// Leaves out the nodes that nothing leads to.
  std::string print() const;
  /// The indices of the items that print() keeps, each after one that uses it.
  std::vector<size_t> reachable() const;
};

/// Words, names, strings and single punctuators, up to a comment.
std::vector<StringRef> tokensOf(StringRef Text);

/// 1 for a bracket that opens, -1 for one that closes, and otherwise 0.
int depthChange(StringRef Token);

/// \p Text with each token replaced by what \p Replace gives, unless that is
/// empty.
std::string replaceTokens(StringRef Text,
                          function_ref<std::string(StringRef)> Replace);

/// The same in place, in each line of \p I.
void replaceTokens(Item &I, function_ref<std::string(StringRef)> Replace);

/// Calls \p Visit with the first line and each instruction of \p I.
template <typename ItemType, typename Visitor>
void forEachLine(ItemType &I, Visitor Visit) {
  Visit(I.Text);
  for (auto &B : I.Blocks)
    for (auto &Instruction : B.Instructions)
      Visit(Instruction);
}

/// "%x" for "%x = add ..."; otherwise empty.
StringRef resultOf(StringRef Instruction);

/// The labels that \p Instruction may jump to, once for each edge.
std::vector<StringRef> targetsOf(StringRef Instruction);

/// The token after `Name:` in a node of metadata; empty if there is none.
StringRef fieldOf(StringRef Node, StringRef Name);

/// The parts of \p Text between commas that are outside any bracket.
std::vector<StringRef> splitAtCommas(StringRef Text);

} // namespace ir

} // namespace bpfhunt

#endif
