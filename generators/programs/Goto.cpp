// The goto family: labelled blocks joined by every kind of jump, to load branch
// folding, tail merging and jump tables.

#include "generators/programs/ProgramFamilies.h"
#include "generators/programs/accesses/Accesses.h"

namespace bpfhunt {

constexpr Feature GotoFeatures[] = {
    {"goto", 100},
    {"computed-goto", 75, Capability::Gotox},
    {"several-tables", 40, Capability::Gotox},
    {"const-tables", 60, Capability::Gotox},
    {"local-tables", 35, Capability::Gotox},
    {"nested-tables", 10, Capability::Gotox},
    {"label-values", 25, Capability::Gotox},
    {"asm-goto", 25, Capability::AsmGoto},
    {"asm-goto-outputs", 30, Capability::AsmGotoOutputs},
    {"may-goto", 15, Capability::MayGoto},
    {"shared-tails", 45},
    {"shared-dispatch", 35},
    {"switch", 35},
    {"dense-switch", 50},
    {"case-ranges", 35},
    {"small-jump-tables", 50, Capability::Gotox},
    {"short-gotol", 10, Capability::CpuV4},
    {"while-loops", 10},
    {"for-loops", 8},
    {"early-return", 30},
    {"noreturn", 10},
    {"trap", 50, Capability::Trap},
    {"local-calls", 12},
    {"extern-calls", 25},
    {"function-attributes", 15},
    {"barriers", 20},
    {"branch-hints", 20},
    {"core-accesses", 20},
    {"map-definitions", 5},
    {"globals", 40},
    {"volatile", 35},
    {"narrow-types", 35},
    {"register-pressure", 3},
    {"select", 25},
    {"uninitialized", 5},
    {"unoptimized-ir", 12},
};

constexpr Policy GotoPolicy{.Features = GotoFeatures,
                            .Body = writeLabelledBlocks,
                            .MaxFunctions = 3,
                            .GotoxPercent = 70,
                            .AccessFeatures = accessFeaturesOfC};

const Family GotoFamily = familyInC<GotoPolicy>("goto", /*Weight=*/110);

} // namespace bpfhunt
