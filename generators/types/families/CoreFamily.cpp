// `core`: CO-RE accesses and queries, by the attribute, the pragma and every
// builtin. Cases run where the model knows their result, some of them also
// after relocation to another layout.

#include "generators/FamilySupport.h"
#include "generators/printers/CAccessPrinter.h"
#include "generators/printers/CTypePrinter.h"
#include "generators/types/TypeFamilies.h"
#include "generators/types/builders/AccessBuilder.h"
#include "generators/types/builders/MovedTypes.h"

namespace bpfhunt {

constexpr unsigned MaxFunctions = 3;
constexpr FlagPolicy CoreFlags = {.NeedsDebugInfo = true};
/// Between them they take both arms of each branch.
constexpr uint64_t Inputs[] = {0x8badf00d, 0x7e};
/// These depend on the layout in ways that no relocation follows.
constexpr StringRef NotPortable[] = {
    "variable-indexing", "mid-chain-casts", "kept-addresses",
    "pointer-chasing",   "global-roots",    "record-copies",
    "static-offset",     "local-roots",     "unmarked-records",
    "far-indexing",      "large-arrays",    "huge-arrays",
    "type-ids",          "odd-names",       "void-indexing",
    "incomplete-queries"};
constexpr StringRef PragmaBegin =
    "#pragma clang attribute push(__attribute__((preserve_access_index)), "
    "apply_to = record)\n";
constexpr StringRef PragmaEnd = "#pragma clang attribute pop\n";

static ArrayRef<Feature> coreTable() {
  static constexpr Feature Own[] = {
      {"relocation", 30},
      {"unoptimized-calls", 15},
      {"access-pragma", 15},
      {"builtin-only", 20},
      {"unmarked-records", 15},
      {"local-roots", 15},
      {"code-sections", 15},
      {"access-helpers", 20},
      {"no-debug", 15},
      {"incomplete-queries", 25},
      {"void-indexing", 25},
      {"incomplete-types", 20},
      {"function-types", 15},
      {"float-types", 10},
      {"vector-types", 5},
      {"static-offset", 15, Capability::StaticOffset},
      {"type-tags", 10, Capability::TypeTag}};
  static const std::vector<Feature> Table =
      joinFeatures({Own, accessFeatures(), pathFeatures(), commonTypeFeatures(),
                    layoutFeatures()});
  return Table;
}

namespace {

class CoreGenerator {
public:
  CoreGenerator(Choices &Source, const Capabilities &Supported)
      : Source(Source), With(chooseFlags(Source, CoreFlags, Supported)),
        Features(Source, coreTable(), Supported) {}

  Generated generate();

private:
  void buildFunctions();
  void addCalls();
  std::string definition(const Type *T);
  std::string print();

  Choices &Source;
  Flags With;
  Swarm Features;
  TypeTable Types;
  std::deque<TypeTable> LocalTypes;
  std::vector<AccessFunction> Functions;
  std::optional<MovedTypes> Moved;
  Case Input;
};

} // namespace

void CoreGenerator::buildFunctions() {
  bool Portable = Features.on("relocation");
  if (Portable)
    for (StringRef Name : NotPortable)
      Features.turnOff(Name);
  TypePolicy Policy = {.Nesting = 2};
  Policy.AccessIndexPercent = Features.take("builtin-only")       ? 0
                              : Features.take("unmarked-records") ? 60
                                                                  : 100;
  TypeBuilder Build(Source, Features, Types, Policy);
  AccessBuilder Accesses(Build, Portable);
  Source.repeat("function", 1, 2, MaxFunctions, [&] {
    std::string Name = Types.freshName("f");
    if (!Features.chance("local-roots", 80)) {
      Functions.push_back(Accesses.function(Name, /*MayBeOnGlobal=*/true));
      return;
    }
    // Types are named afresh, so they are namesakes of others. Members are not.
    Policy.MemberPrefix = Name + "m";
    TypeBuilder Inner(Source, Features, LocalTypes.emplace_back(), Policy);
    Functions.push_back(
        AccessBuilder(Inner, Portable).function(Name, /*MayBeOnGlobal=*/false));
    Functions.back().LocalTypes = &Inner.Types;
  });
}

void CoreGenerator::addCalls() {
  // No release runs an access correctly at -O0, which would hide the rest.
  if (!With.optimizes() && !Features.take("unoptimized-calls"))
    return;
  if (Features.on("relocation"))
    Moved.emplace(Source, Functions);
  for (const AccessFunction &F : Functions)
    for (uint64_t N : ArrayRef(Inputs).take_front(usesOf(F).Input ? 2 : 1))
      if (std::optional<Call> C = evaluateAccesses(
              F, N, With.BigEndian, Moved ? Moved->extentOf(F) : 0))
        Input.Calls.push_back(std::move(*C));
  if (Input.Calls.empty())
    Moved.reset();
  if (Moved && Features.take("relocation"))
    Input.Relocate = {"-DMOVED"};
}

std::string CoreGenerator::definition(const Type *T) {
  std::string Here = definitionOf(T);
  std::string There = Moved ? definitionOf(Moved->of(T)) : Here;
  if (Here == There)
    return Here;
  return "#ifdef MOVED\n" + There + "#else\n" + Here + "#endif\n";
}

/// \p Text with the pragma in place of the attribute.
static std::string withPragma(std::string Text) {
  std::string Attribute = " " + attribute("preserve_access_index");
  for (size_t At; (At = Text.find(Attribute)) != std::string::npos;)
    Text.erase(At, Attribute.size());
  return (PragmaBegin + Text + PragmaEnd).str();
}

std::string CoreGenerator::print() {
  std::vector<const Type *> Roots;
  for (const AccessFunction &F : Functions)
    llvm::append_range(Roots, usesOf(F).Types);
  std::string Definitions =
      definitionsOf(Types, Roots, [&](const Type *T) { return definition(T); });
  if (!Definitions.empty() && Features.take("access-pragma"))
    Definitions = withPragma(std::move(Definitions));
  return Definitions + printAsC(Functions);
}

Generated CoreGenerator::generate() {
  buildFunctions();
  addCalls();
  Input.Source = print();
  // Casts and unions read what was stored under another type.
  std::vector<std::string> Extra;
  if (llvm::any_of(Functions, [](auto &F) { return usesOf(F).Stores; }))
    Extra.push_back("-fno-strict-aliasing");
  Input.Pipeline = {With.clang(Extra)};
  return {std::move(Input), usedFeatureNames(Features, With)};
}

const Family CoreFamily = {
    "core", /*Weight=*/120,
    [](const Capabilities &Supported) -> std::string {
      return Supported.has(Capability::AccessIndex) ? ""
                                                    : "preserve_access_index";
    },
    [](const Capabilities &Supported) {
      return allFeatureNames(coreTable(), CoreFlags, Supported);
    },
    [](Choices &Source, const Capabilities &Supported) -> Expected<Generated> {
      return CoreGenerator(Source, Supported).generate();
    }};

} // namespace bpfhunt
