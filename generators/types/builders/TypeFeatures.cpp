// A form that breaks some release wherever it appears has a low percentage.

#include "generators/types/builders/TypeBuilder.h"

namespace bpfhunt {

ArrayRef<Feature> commonTypeFeatures() {
  static constexpr Feature Table[] = {
      {"pointer-types", 75}, {"array-types", 70},   {"typedefs", 65},
      {"qualifiers", 50},    {"unions", 50},        {"enums", 40},
      {"shared-types", 70},  {"unnamed-types", 50}, {"anonymous-members", 35},
      {"empty-records", 20}, {"empty-arrays", 20},  {"flexible-arrays", 20},
      {"large-arrays", 12},  {"huge-arrays", 5},    {"wide-enums", 25},
      {"fixed-enums", 25},   {"typedef-enums", 10}, {"odd-names", 8},
      {"atomic-types", 10},  {"limit-arrays", 12}};
  return Table;
}

ArrayRef<Feature> layoutFeatures() {
  static constexpr Feature Table[] = {{"bitfield-members", 35},
                                      {"padding-bitfields", 30},
                                      {"packed-records", 20},
                                      {"aligned-types", 12},
                                      {"int128-types", 12}};
  return Table;
}

ArrayRef<Feature> rareTypeFeatures() {
  static constexpr Feature Table[] = {
      {"function-types", 35},
      {"incomplete-types", 35},
      {"float-types", 20},
      {"complex-types", 5},
      {"vector-types", 8},
      {"decl-tags", 30, Capability::DeclTag},
      {"type-tags", 30, Capability::TypeTag},
      {"arena-types", 8, Capability::ArenaCast}};
  return Table;
}

ArrayRef<Feature> cxxTypeFeatures() {
  static constexpr Feature Table[] = {
      {"classes", 25},        {"base-classes", 25}, {"methods", 25},
      {"static-members", 25}, {"references", 45},   {"cxx-scalars", 25}};
  return Table;
}

ArrayRef<Feature> foreignTypeFeatures() {
  static constexpr Feature Table[] = {{"variant-parts", 30},
                                      {"generic-names", 20},
                                      {"foreign-scalars", 15},
                                      {"derived-cycles", 1}};
  return Table;
}

} // namespace bpfhunt
