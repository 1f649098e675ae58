// The features of accesses, and which of them go together.

#include "generators/programs/accesses/Accesses.h"

namespace bpfhunt {

constexpr Feature Forms[] = {
    // Roots and paths.
    {"row-pointers", 15},
    {"global-roots", 15},
    {"pointer-indexing", 45},
    {"far-indexing", 6},
    {"variable-indexing", 20},
    {"mid-chain-casts", 20},
    {"kept-addresses", 20},
    {"pointer-chasing", 20},
    {"reused-accesses", 40},
    {"accessed-places", 70},
    // Values.
    {"field-addresses", 40},
    {"field-queries", 40, Capability::FieldInfo},
    {"type-queries", 20, Capability::TypeInfo},
    {"type-matches", 60, Capability::TypeMatches},
    {"type-ids", 15, Capability::TypeId},
    {"enum-queries", 20, Capability::TypeInfo},
    {"queries-as-offsets", 30, Capability::TypeInfo},
    {"queries-as-shifts", 20, Capability::FieldInfo},
    {"unspecified-values", 40},
    // Statements.
    {"dropped-results", 10},
    {"field-stores", 45},
    {"field-atomics", 12},
    {"passed-fields", 25},
    {"record-copies", 12},
    {"unoptimized-calls", 15}};

constexpr Feature FormsOfC[] = {
    {"relocation", 30},
    {"access-builtin", 45},
    {"access-pragma", 15},
    {"builtin-only", 20},
    {"unmarked-records", 15},
    {"field-reads", 20, Capability::FieldInfo},
    {"static-offset", 15, Capability::StaticOffset}};

constexpr StringRef NotEvaluated[] = {
    "far-indexing", "pointer-chasing", "type-ids",     "unspecified-values",
    "large-arrays", "huge-arrays",     "limit-arrays", "unoptimized-calls"};

/// These depend on the layout in ways that no relocation follows.
constexpr StringRef NotPortable[] = {
    "variable-indexing", "mid-chain-casts",    "kept-addresses",
    "pointer-chasing",   "global-roots",       "record-copies",
    "static-offset",     "local-roots",        "unmarked-records",
    "far-indexing",      "large-arrays",       "huge-arrays",
    "limit-arrays",      "type-ids",           "odd-names",
    "void-indexing",     "incomplete-queries", "unspecified-values"};

std::vector<Feature> accessFeatures() {
  // A map that points to a program needs a loader before anything can run.
  return without(joinFeatures({Forms, commonTypeFeatures(), mapFeatures()}),
                 {"map-initializers"});
}

std::vector<Feature> accessFeaturesOfC() {
  return joinFeatures({FormsOfC, accessFeatures(), layoutFeatures()});
}

std::vector<Feature> amongOtherCode(ArrayRef<Feature> Table) {
  return without(Table, NotEvaluated);
}

void keepPortable(Swarm &Features) {
  for (StringRef Name : NotPortable)
    Features.turnOff(Name);
}

} // namespace bpfhunt
