// The passes over textual IR.

#ifndef BPFHUNT_REDUCERS_IR_PASSES_H
#define BPFHUNT_REDUCERS_IR_PASSES_H

#include "harness/readers/ir/Outline.h"
#include "reducers/engine/Pass.h"

namespace bpfhunt {

/// One round, with the cheap and likely passes first.
ArrayRef<Pass> passesOverIR();

/// Gives every local value and block a name, so that any of them can go without
/// renumbering the rest.
std::string nameValues(StringRef Source);

/// Numbers the metadata from 0 again.
std::string renumberNodes(StringRef Source);

namespace ir {

/// Changes one item. It finds its place by index, so no edit may move lines;
/// a line that is emptied is not printed.
struct Edit {
  size_t Item;
  std::function<void(ir::Item &)> Apply;
};

/// One unit for each edit. Functions that they change are repaired.
Proposal proposeEdits(const Case &C, Outline Module, std::vector<Edit> Edits);

// Definitions.cpp
Proposal dropUnusedItems(const Case &C);
Proposal dropBodies(const Case &C);
Proposal dropKeywords(const Case &C);
// Instructions.cpp
Proposal dropInstructions(const Case &C);
Proposal forwardOperands(const Case &C);
Proposal foldBranches(const Case &C);
Proposal mergeBlocks(const Case &C);
// Metadata.cpp
Proposal dropAttachments(const Case &C);
Proposal dropElements(const Case &C);
Proposal dropFields(const Case &C);
Proposal bypassNodes(const Case &C);

} // namespace ir

} // namespace bpfhunt

#endif
