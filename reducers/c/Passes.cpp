#include "reducers/c/Passes.h"

namespace bpfhunt {

using namespace c;
using enum Effect;
using enum Pace;

static constexpr Pass Definitions{"definitions", dropUnusedDefinitions,
                                  KeepsMeaning, Bulk};
static constexpr Pass Statements{"statements", dropStatements, Rewrites, Bulk};
static constexpr Pass Locals{"locals", dropUnusedLocals, Rewrites, Bulk};

// Repeating a pass costs nothing where the case has not changed.
static constexpr Pass Passes[] = {
    {"comments", dropComments, KeepsMeaning, Bulk},
    Definitions,
    {"conditionals", resolveConditionals, Rewrites, Steady},
    {"directives", dropDirectives, Rewrites, Bulk},
    Statements,
    Locals,
    Definitions,
    {"bodies", dropBodies, Rewrites, Bulk},
    {"controls", dropControls, Rewrites, Steady},
    {"initializers", dropInitializers, Rewrites, Bulk},
    {"members", dropUnusedMembers, Rewrites, Bulk},
    Definitions,
    {"operands", hoistOperands, Rewrites, Steady},
    {"list items", dropListItems, Rewrites, Bulk},
    {"constants", replaceWithConstants, Rewrites, Steady},
    Locals,
    Definitions,
    {"blocks", unwrapBlocks, Rewrites, Bulk},
    {"variables", inlineVariables, Rewrites, Steady},
    {"functions", inlineFunctions, Rewrites, Steady},
    {"parameters", dropParameters, Rewrites, Steady},
    {"results", dropResults, Rewrites, Steady},
    {"declarators", dropDeclarators, Rewrites, Steady},
    {"typedefs", inlineTypedefs, Rewrites, Bulk},
    {"records", unwrapRecords, Rewrites, Steady},
    {"types", simplifyTypes, Rewrites, Steady},
    {"specifiers", dropSpecifiers, Rewrites, Steady},
    Statements,
    Locals,
    Definitions,
    {"parentheses", dropParentheses, Rewrites, Bulk},
    {"tokens", dropTokens, Rewrites, Slow},
};

ArrayRef<Pass> passesOverC() { return Passes; }

} // namespace bpfhunt
