// `maps`: definitions in .maps, as libbpf's macros and Rust's Aya write them,
// whose keys and values are mostly used nowhere else.

#include "generators/FamilySupport.h"
#include "generators/printers/CDeclarationPrinter.h"
#include "generators/types/TypeFamilies.h"
#include "generators/types/builders/MapBuilder.h"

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

/// A function changes when maps are visited, and may reach their types itself.
static void addUser(TypeBuilder &Build, TranslationUnit &Unit) {
  const Declaration &Map = Unit.Globals.back();
  Unit.Globals.push_back(
      {.Name = Build.name("f"),
       .Ty = Build.prototype(/*MayBeVariadic=*/false),
       .Body = {{Declaration::Action::Form::TakeAddress, &Map}}});
}

static Expected<Generated> generateMaps(Choices &Source,
                                        const Capabilities &Supported) {
  Flags With = chooseFlags(Source, MapsFlags, Supported);
  Swarm Features(Source, mapsTable(), Supported);
  TranslationUnit Unit;
  TypeBuilder Build(Source, Features, Unit.Types);
  MapBuilder Maps(Build, Unit);
  Source.repeat("declaration", 1, 2, MaxMaps, [&] {
    Maps.add();
    if (Features.chance("map-users", 50))
      addUser(Build, Unit);
  });
  Case Input;
  Input.Source = printAsC(Unit);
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
