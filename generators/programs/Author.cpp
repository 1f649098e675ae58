#include "generators/programs/Author.h"

#include "generators/model/Prune.h"
#include "generators/model/Repair.h"
#include "generators/printers/CPrinter.h"
#include "generators/programs/accesses/Accesses.h"

#include "llvm/ADT/STLExtras.h"

namespace bpfhunt {

constexpr unsigned AverageFunctions = 2;
/// Spills can pass BPF's 512 bytes. Shrinking drops the flag if they do not.
constexpr unsigned LargeStackPercent = 90;
/// The counters of loops are i, j, k and l.
constexpr StringRef ParameterNames = "abcdefghmnoprs";
/// Each takes one kind of instruction out of v4.
constexpr StringRef CpuSwitches[] = {"-disable-ldsx", "-disable-movsx",
                                     "-disable-bswap", "-disable-storeimm"};

bool Policy::mayAccess(const Capabilities &Supported) const {
  // Older releases of IR spell the intrinsics in other ways.
  return AccessFeatures &&
         Supported.has(ForFlags.ForClang ? Capability::AccessIndex
                                         : Capability::TypeInfo);
}

std::vector<Feature> Policy::features(const Capabilities &Supported) const {
  if (!mayAccess(Supported))
    return without(Features, {"core-accesses", "map-definitions"});
  if (IsAboutAccesses)
    return joinFeatures(
        {Features, Feature{"core-accesses", 0}, AccessFeatures()});
  return joinFeatures({Features, amongOtherCode(AccessFeatures())});
}

bool FunctionDraft::outlivesLoops(Expr *E) const {
  bool Outlives = true;
  forEachExpr(E, [&](Expr &Part) {
    Outlives &= !llvm::is_contained(Counters, Part.Var);
  });
  return Outlives;
}

Expr *FunctionDraft::remember(Expr *E) {
  if (outlivesLoops(E))
    Reusable.push_back(E);
  return E;
}

Stmt *writeOneOf(Author &A, ArrayRef<Form> Table) {
  SmallVector<unsigned, 32> Weights;
  for (const Form &F : Table) {
    unsigned Weight = F.Weight * A.Features.emphasis(F.Feature);
    Weights.push_back(Weight && (!F.Fits || F.Fits(A)) ? Weight : 0);
  }
  const Form &Chosen = Table[A.Source.weighted(Weights)];
  A.Features.use(Chosen.Feature);
  return Chosen.Write(A);
}

/// Turns off the features that cannot be compiled with these flags.
static void suitFeaturesToFlags(Swarm &Features, const Flags &Compile,
                                const Policy &Rules) {
  // No release runs an access correctly at -O0, which would hide the rest.
  if (!Compile.optimizes() && !Rules.IsAboutAccesses)
    Features.turnOff("core-accesses");
  if (!Features.on("core-accesses") || !Compile.optimizes())
    Features.turnOff("relocation");
  if (Features.on("relocation"))
    keepPortable(Features);
  if (!Compile.hasDebugTypes())
    Features.turnOff("access-index");
  // The optimizer lowers CO-RE's intrinsics.
  if (!Compile.optimizes() || Features.on("access-index") ||
      Features.on("core-accesses"))
    Features.turnOff("unoptimized-ir");
  if (Compile.Cpu >= 4)
    return;
  for (StringRef Name :
       {"computed-goto", "label-values", "small-jump-tables", "signed-division",
        "atomic-load-store", "short-gotol", "cpu-switches"})
    Features.turnOff(Name);
}

/// Options that make small programs take the paths of large ones, and the
/// backend's other switches.
static void chooseBackendOptions(Author &A) {
  auto Add = [&](StringRef Option) {
    llvm::append_values(A.Out.ExtraFlags, "-mllvm", Option.str());
  };
  bool HasOption = A.Supported.has(Capability::StackSizeOption);
  if (A.Source.chance(HasOption ? LargeStackPercent : 0) || A.NeedsLargeStack)
    Add("-bpf-stack-size=65536");
  if (A.Features.chance("small-jump-tables", 100))
    Add("-bpf-min-jump-table-entries=3");
  if (A.Features.chance("short-gotol", 100))
    Add("-gotol-abs-low-bound=4");
  bool Switches = A.Features.chance("cpu-switches", 100);
  StringRef Switch = A.Source.pick(CpuSwitches);
  if (Switches)
    Add(Switch);
  // With this one, a memset needs a call that BPF does not have.
  bool Copies = llvm::is_contained(A.Features.used(), "struct-copies");
  if (A.Features.chance("ordered-memcpy", Copies ? 100 : 0))
    Add("-bpf-expand-memcpy-in-order");
  if (A.Features.chance("misaligned-access", 100))
    llvm::append_values(A.Out.ExtraFlags, "-Xclang", "-target-feature",
                        "-Xclang", "+allows-misaligned-mem-access");
  // The code generator then gets shapes that the optimizer would have removed.
  if (A.Features.chance("unoptimized-ir", 100))
    llvm::append_values(A.Out.ExtraFlags, "-Xclang", "-disable-llvm-passes");
}

/// Numbers what is left after pruning, without gaps.
static void giveNames(Program &Code, std::vector<Call> &Calls) {
  auto Number = [](ArrayRef<Variable *> Variables, StringRef Prefix) {
    for (auto [I, V] : llvm::enumerate(Variables))
      if (V->Section != MapsSection)
        V->Name = (Prefix + Twine(I)).str();
  };
  Number(Code.Globals, "g");
  std::map<std::string, std::string> NewNames;
  unsigned Defined = 0, Declared = 0;
  for (Function *F : Code.Functions) {
    Number(F->Locals, "v");
    for (auto [I, V] : llvm::enumerate(F->Parameters))
      V->Name = ParameterNames[I];
    F->Name = NewNames[F->Name] = F->isExtern()
                                      ? "ext" + std::to_string(Declared++)
                                      : "f" + std::to_string(Defined++);
  }
  for (Call &C : Calls)
    C.Function = NewNames[C.Function];
}

Written writeProgram(Choices &Source, const Policy &Rules,
                     const Capabilities &Supported) {
  Written Out;
  FlagPolicy ForFlags = Rules.ForFlags;
  if (Source.chance(Supported.has(Capability::Gotox) ? Rules.GotoxPercent : 0))
    ForFlags.LeastCpu = 4;
  Swarm Features(Source, Rules.features(Supported), Supported);
  if (Rules.IsAboutAccesses)
    Features.require("core-accesses");
  ForFlags.NeedsDebugInfo |=
      Features.on("core-accesses") || Features.on("map-definitions");
  Out.Compile = chooseFlags(Source, ForFlags, Supported);
  suitFeaturesToFlags(Features, Out.Compile, Rules);

  Author A(Source, Features, Supported, Rules, Out);
  declareTypesAndMaps(A);
  declareRecordsAndGlobals(A);
  unsigned Average = Features.on("local-calls") || Rules.IsAboutAccesses
                         ? AverageFunctions
                         : 1;
  Source.repeat("function", 1, Average, Rules.MaxFunctions,
                [&] { writeFunction(A); });
  chooseBackendOptions(A);
  if (Function *Last = A.Callable.back().first; Last->isStatic())
    Last->Link = Linkage::Global;
  if (Rules.IsAboutAccesses && !Out.Compile.optimizes() &&
      !Features.take("unoptimized-calls"))
    Out.Calls.clear();
  llvm::erase_if(Out.Calls, [&](const Call &C) {
    return llvm::any_of(Out.Code.Functions, [&](Function *F) {
      return F->isStatic() && F->Name == C.Function;
    });
  });

  prune(Out.Code, Out.Calls);
  giveNames(Out.Code, Out.Calls);
  if (Features.on("relocation"))
    moveTypes(A);
  Out.Calls = settleCalls(Out.Code, Out.Calls, Out.Compile.BigEndian);
  if (Out.Calls.empty())
    Out.Code.Moved = {};
  if (!Out.Code.Moved.Types.empty())
    Features.use("relocation");
  Out.Features = usedFeatureNames(Features, Out.Compile);
  return Out;
}

Generated asCCase(Written &W) {
  Generated Result;
  Result.Input.Source = printC(W.Code);
  std::vector<std::string> Extra = W.ExtraFlags;
  if (W.PunsTypes)
    Extra.push_back("-fno-strict-aliasing");
  Result.Input.Pipeline = {W.Compile.clang(Extra)};
  if (!W.Code.Moved.Types.empty())
    Result.Input.Relocate = {"-D" + MovedMacro.str()};
  Result.Input.Calls = W.Calls;
  Result.Features = W.Features;
  Result.Depth = W.Depth;
  return Result;
}

} // namespace bpfhunt
