// The programs family: whole programs that are safe by construction, and so
// have to load.

#include "generators/loadable/Constructs.h"
#include "generators/model/Prune.h"
#include "generators/programs/ProgramFamilies.h"

namespace bpfhunt {

using namespace loadable;

constexpr FlagPolicy ProgramsFlags = {.NeedsDebugInfo = true,
                                      .ForKernel = true};

constexpr Feature ProgramsFeatures[] = {
    // Arithmetic, as the exec family has it.
    {"narrow-types", 55},
    {"shifts", 65},
    {"casts", 60},
    {"division", 35},
    {"logical", 30},
    {"select", 45},
    {"min-max", 30},
    {"byte-swap", 35},
    {"idioms", 20},
    {"accumulators", 30},
    // Guards.
    {"masks", 70},
    {"clamps", 50},
    {"counted-bounds", 35},
    {"scaled-bounds", 30},
    {"joined-guards", 30},
    {"branch-hints", 12},
    {"barriers", 20},
    // Memory.
    {"indexing", 70},
    {"index-arithmetic", 40},
    {"stack-arrays", 50},
    {"large-frames", 12},
    {"tables", 30},
    {"selected-buffers", 20},
    {"copies", 30},
    {"variables", 35},
    {"settings", 50},
    {"atomics", 30},
    {"core-context", 15, Capability::AccessIndex},
    {"static-offset", 20, Capability::StaticOffset},
    {"core-reads", 20, Capability::AccessIndex},
    {"core-queries", 60, Capability::FieldInfo},
    {"packets", 80},
    {"packed-headers", 25},
    {"packet-lengths", 40},
    {"packet-changes", 20},
    // Maps and helpers.
    {"maps", 55},
    {"wrapped-maps", 20},
    {"maps-of-maps", 20},
    {"second-lookups", 40},
    {"spin-locks", 15},
    {"plain-helpers", 60},
    {"sized-helpers", 50},
    {"event-output", 25},
    {"ring-records", 25},
    // Control.
    {"loops", 55},
    {"search-loops", 30},
    {"pointer-loops", 20},
    {"rolled-loops", 50},
    {"unrolled-loops", 40},
    {"switch", 35},
    {"subprograms", 45},
    {"global-functions", 55},
    {"callbacks", 12},
    {"tail-calls", 15},
    {"several-programs", 8},
};

/// A Writer makes the functions, and asks the Author only for arithmetic.
constexpr Policy ProgramsPolicy = {ProgramsFeatures, ProgramsFlags, nullptr};

static const Hook &chooseHook(Choices &Source) {
  SmallVector<unsigned> Weights;
  for (const Hook &H : allHooks())
    Weights.push_back(H.Weight);
  return allHooks()[Source.weighted(Weights)];
}

static void addLicense(Writer &W) {
  const Type *Text = W.Types.arrayOf(
      W.Types.scalar(TypeKind::Integer, "char", 1, /*Signed=*/true), 4);
  Variable *License = W.addGlobal("LICENSE", Text);
  License->Section = "license";
  License->Initial = W.B.string("GPL");
}

static Expected<Generated> generatePrograms(Choices &Source,
                                            const Capabilities &Supported) {
  Written Out;
  Out.Compile = chooseFlags(Source, ProgramsFlags, Supported);
  Swarm Features(Source, ProgramsFeatures, Supported);
  Author A(Source, Features, Supported, ProgramsPolicy, Out);
  Writer W(A, chooseHook(Source));
  if (Features.take("large-frames"))
    W.StackLeft *= 2;
  Source.repeat("program", 1, Features.weight("several-programs", 3),
                Features.on("several-programs") ? 3 : 1, [&] {
                  if (W.At.Within)
                    Features.use("several-programs");
                  writeEntry(W);
                });

  prune(Out.Code, Out.Calls);
  W.defineRecords();
  // The arithmetic makes a global where it finds no operand that suits it.
  for (Variable *V : Out.Code.Globals)
    if (V->Name.empty())
      V->Name = W.name("input");
  addLicense(W);
  Out.Features = usedFeatureNames(Features, Out.Compile);
  Out.Features.push_back(W.Attached.Kind);
  Generated Result = asCCase(Out);
  Result.Input.MustLoad = true;
  return Result;
}

static std::vector<StringRef> programsFeatures(const Capabilities &Supported) {
  std::vector<StringRef> Names =
      allFeatureNames(ProgramsFeatures, ProgramsFlags, Supported);
  for (const Hook &H : allHooks())
    Names.push_back(H.Kind);
  return Names;
}

const Family ProgramsFamily = {"programs", /*Weight=*/50, lacksNothing,
                               programsFeatures, generatePrograms};

} // namespace bpfhunt
