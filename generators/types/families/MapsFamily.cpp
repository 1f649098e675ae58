// `maps`: definitions in .maps, as libbpf's macros and Rust's Aya write them,
// whose keys and values are mostly used nowhere else.

#include "generators/FamilySupport.h"
#include "generators/printers/CPrinter.h"
#include "generators/types/TypeFamilies.h"
#include "generators/types/builders/DeclarationBuilder.h"

namespace bpfhunt {

constexpr unsigned MaxMaps = 4;
constexpr FlagPolicy MapsFlags = {.NeedsDebugInfo = true};

static ArrayRef<Feature> mapsTable() {
  static constexpr Feature Own[] = {{"map-users", 25}};
  static const std::vector<Feature> Table =
      joinFeatures({mapFeatures(), Own, commonTypeFeatures(), layoutFeatures(),
                    rareTypeFeatures()});
  return Table;
}

static Expected<Generated> generateMaps(Choices &Source,
                                        const Capabilities &Supported) {
  Flags With = chooseFlags(Source, MapsFlags, Supported);
  Swarm Features(Source, mapsTable(), Supported);
  Program Unit;
  TypeBuilder Build(Source, Features, Unit.Types);
  DeclarationBuilder Declarations(Build, Unit);
  Source.repeat("declaration", 1, 2, MaxMaps, [&] { Declarations.map(); });
  Case Input;
  Input.Source = printC(Unit);
  Input.Pipeline = {With.clang()};
  return Generated{std::move(Input), usedFeatureNames(Features, With)};
}

const Family MapsFamily = {"maps", /*Weight=*/60, lacksNothing,
                           [](const Capabilities &Supported) {
                             return allFeatureNames(mapsTable(), MapsFlags,
                                                    Supported);
                           },
                           generateMaps};

} // namespace bpfhunt
