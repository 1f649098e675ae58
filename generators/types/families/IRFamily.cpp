// `ir`: the model printed as LLVM IR, with what clang never emits. A case is a
// graph of debug info, or functions of CO-RE intrinsics.

#include "generators/printers/IRPrinter.h"
#include "generators/types/builders/AccessBuilder.h"
#include "generators/types/builders/DeclarationBuilder.h"
#include "generators/types/builders/MapBuilder.h"
#include "generators/types/families/Families.h"

namespace bpfhunt {

constexpr unsigned MaxDeclarations = 5;
constexpr unsigned MaxAccessFunctions = 2;
constexpr FlagPolicy IRFlags = {.ForClang = false};
constexpr uint64_t AccessInput = 0x8badf00d;
/// What the printers of IR have no way to say.
constexpr StringRef NotInIR[] = {"inlining-attributes", "map-initializers",
                                 "wide-parameters",     "field-reads",
                                 "record-copies",       "global-roots",
                                 "access-builtin",      "arena-types"};
/// An index is an i32, and records are laid out by LLVM.
constexpr StringRef NotInAccesses[] = {"huge-arrays", "atomic-types"};

static std::vector<Feature> without(ArrayRef<Feature> Table,
                                    ArrayRef<StringRef> Names) {
  std::vector<Feature> Rest = Table;
  llvm::erase_if(Rest, [&](const Feature &F) {
    return llvm::is_contained(Names, F.Name);
  });
  return Rest;
}

static ArrayRef<Feature> debugInfoTable() {
  static constexpr Feature Own[] = {{"ir-linkages", 15}, {"c++-shapes", 20}};
  static const std::vector<Feature> Table = without(
      joinFeatures({Own, declarationFeatures(), mapFeatures(),
                    commonTypeFeatures(), layoutFeatures(), rareTypeFeatures(),
                    cxxTypeFeatures(), foreignTypeFeatures(),
                    debugTypeFeatures(), debugScopeFeatures()}),
      NotInIR);
  return Table;
}

static ArrayRef<Feature> accessTable() {
  static constexpr Feature Own[] = {{"opt-then-llc", 15, Capability::Opt}};
  static const std::vector<Feature> Table =
      without(without(joinFeatures({Own, accessFeatures(), pathFeatures(),
                                    commonTypeFeatures()}),
                      NotInIR),
              NotInAccesses);
  return Table;
}

namespace {

/// What every shape of case starts from.
struct IRDraft {
  IRDraft(Choices &Source, ArrayRef<Feature> Table, const Flags &With,
          const Capabilities &Can)
      : Source(Source), Can(Can), With(With), Features(Source, Table, Can),
        Module(Features, Can.has(Capability::OpaquePointers)) {}

  Generated finish(bool Optimize);

  Choices &Source;
  const Capabilities &Can;
  Flags With;
  Swarm Features;
  IRModule Module;
  std::vector<Call> Calls;
};

} // namespace

Generated IRDraft::finish(bool Optimize) {
  // The module says for itself whether it has debug info.
  Flags Bare = With;
  Bare.Debug = "";
  Case Input;
  if (Optimize || !Can.has(Capability::Llc))
    Module.setTarget(With.BigEndian);
  if (!Optimize && Can.has(Capability::Llc))
    Input.Pipeline = {Bare.llc()};
  else if (!Optimize)
    Input.Pipeline = {Bare.clang({"-Xclang", "-disable-llvm-passes"})};
  else if (Can.has(Capability::Llc) && Features.take("opt-then-llc"))
    Input.Pipeline = {{Tool::Opt, {With.Optimization.str()}}, Bare.llc()};
  else
    Input.Pipeline = {Bare.clang()};
  Input.Lang = Language::IR;
  Input.Source = Module.text();
  Input.Calls = std::move(Calls);
  return withFeatures(std::move(Input), Features, With);
}

static Generated generateDebugInfo(IRDraft &Draft) {
  if (!Draft.Features.take("c++-shapes"))
    for (const Feature &F : cxxTypeFeatures())
      Draft.Features.turnOff(F.Name);
  TranslationUnit Unit;
  TypeBuilder Build(Draft.Source, Draft.Features, Unit.Types,
                    {.Speaks = TypePolicy::Dialect::DebugInfo});
  DeclarationBuilder Declarations(Build, Unit);
  Draft.Source.repeat("declaration", 1, 2, MaxDeclarations,
                      [&] { Declarations.add(); });
  printAsIR(Unit, Draft.Module);
  return Draft.finish(/*Optimize=*/false);
}

static Generated generateAccesses(IRDraft &Draft) {
  TypeTable Types;
  TypeBuilder Build(Draft.Source, Draft.Features, Types, {.Nesting = 2});
  AccessBuilder Accesses(Build, /*Portable=*/false);
  Draft.Source.repeat("function", 1, 1, MaxAccessFunctions, [&] {
    AccessFunction F =
        Accesses.function(Types.freshName("f"), /*MayBeOnGlobal=*/false);
    printAsIR(F, Types, Draft.Module);
    if (std::optional<Call> C =
            evaluateAccesses(F, AccessInput, Draft.With.BigEndian))
      Draft.Calls.push_back(std::move(*C));
  });
  // The intrinsics are lowered by the optimizer.
  return Draft.finish(/*Optimize=*/true);
}

namespace {

struct Shape {
  unsigned Weight;
  std::optional<Capability> Needs;
  ArrayRef<Feature> (*Table)();
  Generated (*Generate)(IRDraft &);

  bool isAvailable(const Capabilities &Can) const {
    return !Needs || Can.has(*Needs);
  }
};

constexpr Shape Shapes[] = {
    {5, std::nullopt, debugInfoTable, generateDebugInfo},
    {1, Capability::TypeInfo, accessTable, generateAccesses}};

} // namespace

static Expected<Generated> generateIR(Choices &Source,
                                      const Capabilities &Can) {
  Flags With = chooseFlags(Source, IRFlags, Can);
  SmallVector<unsigned> Weights;
  for (const Shape &S : Shapes)
    Weights.push_back(S.isAvailable(Can) ? S.Weight : 0);
  const Shape &Chosen = Shapes[Source.weighted(Weights)];
  IRDraft Draft(Source, Chosen.Table(), With, Can);
  return Chosen.Generate(Draft);
}

static std::vector<StringRef> irFeatures(const Capabilities &Can) {
  std::vector<StringRef> Names = flagFeatures(IRFlags, Can);
  for (const Shape &S : Shapes)
    for (StringRef Name : featureNames(S.Table(), Can))
      if (S.isAvailable(Can) && !llvm::is_contained(Names, Name))
        Names.push_back(Name);
  return Names;
}

const Family IRFamily = {"ir", /*Weight=*/20,
                         [](const Capabilities &) { return std::string(); },
                         irFeatures, generateIR};

} // namespace bpfhunt
