// The core family: CO-RE accesses and queries, by the attribute, the pragma and
// every builtin, with a little other code around them.

#include "generators/programs/ProgramFamilies.h"
#include "generators/programs/accesses/Accesses.h"

namespace bpfhunt {

constexpr unsigned MaxStatements = 6;

constexpr Feature CoreFeatures[] = {
    // Types that only this family walks or asks about.
    {"local-roots", 15},
    {"incomplete-queries", 25},
    {"void-indexing", 25},
    {"incomplete-types", 20},
    {"function-types", 15},
    {"float-types", 10},
    {"vector-types", 5},
    {"type-tags", 10, Capability::TypeTag},
    // Where the accesses are.
    {"function-attributes", 15},
    {"access-helpers", 20},
    {"no-debug", 15},
    {"map-definitions", 12},
    // The code around them.
    {"control-flow", 55},
    {"other-statements", 40},
    {"narrow-types", 40},
    {"shifts", 40},
    {"casts", 40},
    {"select", 60},
    {"logical", 25},
    {"common-subexpressions", 25},
    {"early-return", 25},
    {"for-loops", 40},
    {"rolled-loops", 60},
    {"while-loops", 10},
    {"switch", 20},
    {"goto", 15},
    {"local-calls", 15},
    {"atomic-load-store", 10, Capability::LoadAcquire},
    {"inline-asm", 6},
    {"barriers", 15}};

Block writeAccesses(Author &A) {
  constexpr Stmt *(*Writers[])(Author &) = {writeAccessStatement,
                                            writeControlFlow, writeStatement};
  Block Body;
  A.Source.repeat("line", 0, 2, MaxStatements, [&] {
    Body.push_back(Writers[A.Features.choose(
        {{"", 10}, {"control-flow", 7}, {"other-statements", 4}})](A));
  });
  A.Now.Observed.push_back(writeAccessValue(A));
  return Body;
}

constexpr Policy CorePolicy{.Features = CoreFeatures,
                            .ForFlags = {.NeedsDebugInfo = true},
                            .Body = writeAccesses,
                            .MaxFunctions = 3,
                            .AccessFeatures = accessFeaturesOfC,
                            .IsAboutAccesses = true};

const Family CoreFamily = familyInC<CorePolicy>("core", /*Weight=*/120);

} // namespace bpfhunt
