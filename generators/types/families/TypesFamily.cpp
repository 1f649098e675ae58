// `types`: graphs of every form of type in C and C++, and every way for BTF to
// reach them first.

#include "generators/FamilySupport.h"
#include "generators/printers/CPrinter.h"
#include "generators/types/TypeFamilies.h"
#include "generators/types/builders/DeclarationBuilder.h"

namespace bpfhunt {

constexpr unsigned MaxDeclarations = 6;
constexpr FlagPolicy TypesFlags = {.NeedsDebugInfo = true};
/// These change which types are described, or how.
constexpr StringRef DebugFlags[] = {
    "-fshort-enums",    "-funsigned-char",       "-fstandalone-debug",
    "-gno-column-info", "-fmerge-all-constants", "-fdebug-info-for-profiling"};
/// What C++ lacks, or allows only with rules of its own. Clang evaluates the
/// constructor of each element of an array, however huge.
constexpr StringRef OnlyInC[] = {
    "anonymous-members", "flexible-arrays", "atomic-types",    "aliases",
    "local-types",       "common-symbols",  "map-definitions", "arena-types",
    "unnamed-types",     "type-tags",       "decl-tags",       "huge-arrays"};

static ArrayRef<Feature> typesTable() {
  static constexpr Feature Own[] = {
      {"c++", 12}, {"debug-flags", 10}, {"lines-only", 4}, {"long-lists", 1}};
  static const std::vector<Feature> Table =
      joinFeatures({Own, declarationFeatures(), commonTypeFeatures(),
                    layoutFeatures(), rareTypeFeatures(), cxxTypeFeatures()});
  return Table;
}

static Expected<Generated> generateTypes(Choices &Source,
                                         const Capabilities &Supported) {
  Flags With = chooseFlags(Source, TypesFlags, Supported);
  Swarm Features(Source, typesTable(), Supported);
  std::vector<std::string> Extra;
  StringRef DebugFlag = Source.pick(DebugFlags);
  if (Features.take("debug-flags"))
    Extra.push_back(DebugFlag.str());
  StringRef LinesFlag =
      Source.pick({"-gline-tables-only", "-gline-directives-only"});
  if (Features.take("lines-only"))
    With.Debug = LinesFlag;

  TypePolicy Policy = {.ShortEnums =
                           llvm::is_contained(Extra, "-fshort-enums")};
  bool Cxx = Features.take("c++");
  if (Cxx) {
    Policy.Speaks = TypePolicy::Dialect::Cxx;
    llvm::append_values(Extra, "-x", "c++");
    for (StringRef Name : OnlyInC)
      Features.turnOff(Name);
  } else {
    for (const Feature &F : cxxTypeFeatures())
      Features.turnOff(F.Name);
  }

  Program Unit;
  TypeBuilder Build(Source, Features, Unit.Types, Policy);
  DeclarationBuilder Declarations(Build, Unit);
  Source.repeat("declaration", 1, 3, MaxDeclarations,
                [&] { Declarations.add(); });
  Case Input;
  Input.Source = printC(Unit);
  Input.Pipeline = {With.clang(Extra)};
  Generated Result = {std::move(Input), usedFeatureNames(Features, With)};
  // Here it is counted as lines-only.
  llvm::erase(Result.Features, "line-tables");
  return Result;
}

const Family TypesFamily = {"types", /*Weight=*/150, lacksNothing,
                            [](const Capabilities &Supported) {
                              return allFeatureNames(typesTable(), TypesFlags,
                                                     Supported);
                            },
                            generateTypes};

} // namespace bpfhunt
