// `ir`: the model printed as LLVM IR, with what clang never emits. A case is a
// graph of debug info, or a program of statements, of jumps or of CO-RE
// accesses.

#include "generators/FamilySupport.h"
#include "generators/printers/IRPrinter.h"
#include "generators/programs/accesses/Accesses.h"
#include "generators/types/TypeFamilies.h"
#include "generators/types/builders/DeclarationBuilder.h"

namespace bpfhunt {

constexpr unsigned MaxDeclarations = 5;
constexpr unsigned DebugInfoWeight = 50;
constexpr unsigned AccessWeight = 8;
constexpr unsigned StatementWeight = 30;
constexpr unsigned JumpWeight = 12;
constexpr FlagPolicy IRFlags = {.ForClang = false};
constexpr FlagPolicy DescribedFlags = {.NeedsDebugInfo = true,
                                       .ForClang = false};
/// What the printer of IR has no way to say.
constexpr StringRef NotInIR[] = {"inlining-attributes", "map-initializers",
                                 "wide-parameters", "arena-types",
                                 "asm-symbols"};

/// LLVM lays the records out, and knows no padding of atomic types.
static std::vector<Feature> accessFeaturesOfIR() {
  return without(accessFeatures(), {"atomic-types"});
}

/// From the tables of the exec, goto and core families, what IR has a way to
/// say.
constexpr Feature StatementFeatures[] = {
    {"narrow-types", 80},
    {"bool", 25},
    {"int128", 10},
    {"globals", 55},
    {"const-globals", 40},
    {"static-globals", 35},
    {"volatile", 25},
    {"arrays", 35},
    {"variable-index", 60},
    {"structs", 45},
    {"bitfields", 55},
    {"packed", 40},
    {"core-accesses", 15},
    {"map-definitions", 6},
    {"byte-order", 40},
    {"large-offsets", 8},
    {"far-offsets", 10},
    {"symbol-linkages", 12},
    {"strings", 8},
    {"pointer-loops", 10},
    {"pointers", 20},
    {"pointer-parameters", 45},
    {"arena", 15, Capability::ArenaCast},
    {"shifts", 65},
    {"casts", 80},
    {"division", 35},
    {"signed-division", 75, Capability::CpuV4},
    {"logical", 35},
    {"select", 55},
    {"min-max", 30},
    {"byte-swap", 20},
    {"bit-counts", 8},
    {"bit-tricks", 12},
    {"idioms", 35},
    {"common-subexpressions", 45},
    {"freeze", 45, Capability::Freeze},
    {"path-marks", 35},
    {"early-return", 35},
    {"for-loops", 25},
    {"while-loops", 15},
    {"switch", 15},
    {"goto", 20},
    {"local-calls", 20},
    {"stack-arguments", 12, Capability::StackArguments},
    {"two-word-results", 30, Capability::TwoWordResults},
    {"indirect-calls", 30},
    {"extern-calls", 20},
    {"noreturn", 6},
    {"trap", 50, Capability::Trap},
    {"struct-copies", 40},
    {"memory-builtins", 12},
    {"long-copies", 3},
    {"overflow-builtins", 12},
    {"atomics", 20},
    {"rare-atomics", 2, Capability::FetchAtomics},
    {"atomic-load-store", 20, Capability::LoadAcquire}};
constexpr Feature JumpFeatures[] = {
    {"goto", 100},
    {"computed-goto", 70, Capability::Gotox},
    {"several-tables", 40, Capability::Gotox},
    {"const-tables", 60, Capability::Gotox},
    {"local-tables", 25, Capability::Gotox},
    {"label-values", 35, Capability::Gotox},
    {"small-jump-tables", 50, Capability::Gotox},
    {"shared-tails", 45},
    {"shared-dispatch", 35},
    {"switch", 35},
    {"dense-switch", 50},
    {"early-return", 30},
    {"globals", 40},
    {"volatile", 35},
    {"narrow-types", 35},
    {"core-accesses", 12},
    {"select", 25}};
constexpr Feature AccessFeatures[] = {{"control-flow", 55},
                                      {"other-statements", 40},
                                      {"map-definitions", 12},
                                      {"select", 60},
                                      {"shifts", 40},
                                      {"freeze", 20, Capability::Freeze},
                                      {"for-loops", 40},
                                      {"switch", 15},
                                      {"goto", 25},
                                      {"local-calls", 10}};
constexpr Policy Statements = {.Features = StatementFeatures,
                               .ForFlags = IRFlags,
                               .Body = writeStatements,
                               .AccessFeatures = accessFeaturesOfIR};
constexpr Policy Jumps = {.Features = JumpFeatures,
                          .ForFlags = IRFlags,
                          .Body = writeLabelledBlocks,
                          .MaxFunctions = 2,
                          .GotoxPercent = 70,
                          .AccessFeatures = accessFeaturesOfIR};
constexpr Policy Accesses = {.Features = AccessFeatures,
                             .ForFlags = IRFlags,
                             .Body = writeAccesses,
                             .MaxFunctions = 2,
                             .AccessFeatures = accessFeaturesOfIR,
                             .IsAboutAccesses = true};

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

/// The parser refuses a DISubprogram without a type in the same releases that
/// pass arguments on the stack.
static bool insistsOnFunctionTypes(const Capabilities &Supported) {
  return Supported.has(Capability::StackArguments);
}

static ArrayRef<Feature> programTable() {
  static constexpr Feature Own[] = {{"optimizer", 15},
                                    {"opt-then-llc", 15, Capability::Opt}};
  static const std::vector<Feature> Table =
      joinFeatures({Own, irProgramFeatures()});
  return Table;
}

namespace {

/// What every shape of case starts from.
struct IRDraft {
  IRDraft(Choices &Source, ArrayRef<Feature> Table, const Flags &With,
          const Capabilities &Supported)
      : Source(Source), Supported(Supported), With(With),
        Features(Source, Table, Supported),
        Module(Features, Supported.has(Capability::OpaquePointers)) {}

  Generated finish(bool Optimize);

  Choices &Source;
  const Capabilities &Supported;
  Flags With;
  Swarm Features;
  IRModule Module;
  std::vector<Call> Calls;
  /// In clang's spelling.
  std::vector<std::string> Extra;
};

} // namespace

Generated IRDraft::finish(bool Optimize) {
  // The module says for itself whether it has debug info.
  Flags Bare = With;
  Bare.Debug = "";
  Case Input;
  if (Optimize || !Supported.has(Capability::Llc))
    Module.setTarget(With.BigEndian);
  if (!Optimize && Supported.has(Capability::Llc)) {
    llvm::erase(Extra, "-mllvm");
    Input.Pipeline = {Bare.llc(Extra)};
  } else if (Supported.has(Capability::Llc) && Features.take("opt-then-llc")) {
    llvm::erase(Extra, "-mllvm");
    Input.Pipeline = {{Tool::Opt, {With.Optimization.str()}}, Bare.llc(Extra)};
  } else {
    if (!Optimize)
      llvm::append_values(Extra, "-Xclang", "-disable-llvm-passes");
    Input.Pipeline = {Bare.clang(Extra)};
  }
  Input.Lang = Language::IR;
  Input.Source = Module.text();
  Input.Calls = std::move(Calls);
  return {std::move(Input), usedFeatureNames(Features, With)};
}

static Generated generateDebugInfo(IRDraft &Draft) {
  if (insistsOnFunctionTypes(Draft.Supported))
    Draft.Features.turnOff("no-function-type");
  if (!Draft.Features.take("c++-shapes"))
    for (const Feature &F : cxxTypeFeatures())
      Draft.Features.turnOff(F.Name);
  Program Unit;
  TypeBuilder Build(Draft.Source, Draft.Features, Unit.Types,
                    {.Speaks = TypePolicy::Dialect::DebugInfo});
  DeclarationBuilder Declarations(Build, Unit);
  Draft.Source.repeat("declaration", 1, 2, MaxDeclarations,
                      [&] { Declarations.add(); });
  printAsIR(Unit, Draft.With.BigEndian, /*DebugInfo=*/true, Draft.Module);
  return Draft.finish(/*Optimize=*/false);
}

static Generated generateProgram(Choices &Source, const Policy &Rules,
                                 const Capabilities &Supported) {
  Written W = writeProgram(Source, Rules, Supported);
  IRDraft Draft(Source, programTable(), W.Compile, Supported);
  printAsIR(W.Code, W.Compile.BigEndian, W.Compile.hasDebugTypes(),
            Draft.Module);
  Draft.Calls = W.Calls;
  Draft.Extra = W.ExtraFlags;
  // The intrinsics of CO-RE are lowered by the optimizer.
  Generated Result =
      Draft.finish(Draft.Features.take("optimizer") ||
                   llvm::is_contained(W.Features, "core-accesses"));
  for (StringRef Name : W.Features)
    if (!llvm::is_contained(Result.Features, Name))
      Result.Features.push_back(Name);
  return Result;
}

static Expected<Generated> generateIR(Choices &Source,
                                      const Capabilities &Supported) {
  static constexpr const Policy *Shapes[] = {nullptr, &Accesses, &Statements,
                                             &Jumps};
  if (const Policy *Rules = Shapes[Source.weighted(
          {DebugInfoWeight, Accesses.mayAccess(Supported) ? AccessWeight : 0,
           StatementWeight, JumpWeight})])
    return generateProgram(Source, *Rules, Supported);
  Flags With = chooseFlags(Source, DescribedFlags, Supported);
  IRDraft Draft(Source, debugInfoTable(), With, Supported);
  return generateDebugInfo(Draft);
}

static std::vector<StringRef> irFeatures(const Capabilities &Supported) {
  std::vector<StringRef> Names = allFeatureNames(
      joinFeatures({debugInfoTable(), programTable(),
                    Statements.features(Supported), Jumps.features(Supported),
                    Accesses.mayAccess(Supported) ? Accesses.features(Supported)
                                                  : std::vector<Feature>()}),
      IRFlags, Supported);
  if (insistsOnFunctionTypes(Supported))
    llvm::erase(Names, "no-function-type");
  llvm::sort(Names);
  Names.erase(llvm::unique(Names), Names.end());
  return Names;
}

const Family IRFamily = {"ir", /*Weight=*/260, lacksNothing, irFeatures,
                         generateIR};

} // namespace bpfhunt
