// The exec family: small functions of every kind of integer code, whose results
// the evaluator knows.

#include "generators/programs/ProgramFamilies.h"
#include "generators/programs/accesses/Accesses.h"

namespace bpfhunt {

constexpr Feature ExecFeatures[] = {
    // Data.
    {"narrow-types", 65},
    {"bool", 20},
    {"int128", 12},
    {"globals", 70},
    {"const-globals", 40},
    {"static-globals", 35},
    {"data-sections", 10},
    {"volatile", 30},
    {"arrays", 45},
    {"variable-index", 60},
    {"structs", 45},
    {"bitfields", 45},
    {"packed", 40},
    {"aligned-structs", 25},
    {"access-index", 15, Capability::AccessIndex},
    {"core-accesses", 22},
    {"map-definitions", 6},
    {"byte-order", 40},
    {"large-offsets", 10},
    {"pointers", 25},
    {"pointer-parameters", 45},
    {"arena", 18, Capability::ArenaCast},
    {"selected-places", 30},
    {"uninitialized", 5},
    {"register-pressure", 6},
    {"large-frames", 2, Capability::StackSizeOption},
    // Expressions.
    {"shifts", 65},
    {"casts", 70},
    {"division", 40},
    {"signed-division", 75, Capability::CpuV4},
    {"logical", 35},
    {"select", 55},
    {"min-max", 50},
    {"byte-swap", 25},
    {"bit-counts", 8},
    {"bit-tricks", 12},
    {"idioms", 25},
    {"common-subexpressions", 35},
    {"branch-hints", 10},
    {"wide-arithmetic", 2, Capability::TwoWordResults},
    // Statements.
    {"path-marks", 45},
    {"early-return", 35},
    {"for-loops", 40},
    {"rolled-loops", 80},
    {"loop-limits", 45},
    {"loop-guards", 60},
    {"while-loops", 15},
    {"switch", 15},
    {"dense-switch", 30},
    {"case-ranges", 30},
    {"goto", 12},
    {"local-calls", 25},
    {"wide-arguments", 30, Capability::RecordArguments},
    {"stack-arguments", 12, Capability::StackArguments},
    {"two-word-results", 30, Capability::TwoWordResults},
    {"library-idioms", 5},
    {"indirect-calls", 30},
    {"extern-calls", 30},
    {"helper-calls", 40},
    {"fast-calls", 30, Capability::FastCall},
    {"noreturn", 8},
    {"trap", 50, Capability::Trap},
    {"struct-copies", 50},
    {"memory-builtins", 15},
    {"overflow-builtins", 10},
    {"atomics", 25},
    {"atomics-before-v3", 50, Capability::FetchAtomics},
    {"atomic-load-store", 20, Capability::LoadAcquire},
    {"barriers", 40},
    {"inline-asm", 12},
    {"untied-asm", 10},
    {"far-branch", 1},
    // The rest.
    {"function-attributes", 10},
    {"large-line-numbers", 2},
    {"small-jump-tables", 15, Capability::Gotox},
    {"short-gotol", 10, Capability::CpuV4},
    {"cpu-switches", 10, Capability::CpuV4},
    {"ordered-memcpy", 25},
    {"misaligned-access", 6},
    {"unoptimized-ir", 12},
};

constexpr Policy ExecPolicy{.Features = ExecFeatures,
                            .Body = writeStatements,
                            .AccessFeatures = accessFeaturesOfC};

const Family ExecFamily = familyInC<ExecPolicy>("exec", /*Weight=*/260);

} // namespace bpfhunt
