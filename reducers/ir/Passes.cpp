#include "reducers/ir/Passes.h"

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
    {"instructions", dropInstructions, Rewrites, Bulk},
    {"blocks", mergeBlocks, KeepsMeaning, Bulk},
    {"debug fields", dropFields, KeepsMeaning, Bulk},
    {"debug types", bypassNodes, KeepsMeaning, Steady},
    {"keywords", dropKeywords, Rewrites, Bulk},
    Items,
};

ArrayRef<Pass> passesOverIR() { return Passes; }

} // namespace bpfhunt
