// The nesting family: one construct, from shallow to tens of thousands deep.

#include "generators/programs/ProgramFamilies.h"
#include "generators/programs/nesting/Constructs.h"

#include "llvm/ADT/STLExtras.h"

namespace bpfhunt {
namespace {

constexpr uint64_t MaxShallow = 40;
constexpr uint64_t MaxMiddling = 400;
/// All overflows of the stack have one cause, and each costs as much as a
/// hundred other cases.
constexpr unsigned DepthWeights[] = {/*Shallow=*/172, /*Middling=*/16,
                                     /*Deep=*/12};
/// Clang's default limit of 256 brackets, at a few for each level.
constexpr uint64_t MaxWithinBracketLimit = 50;

struct Construct {
  StringRef Feature;
  /// About where a compiler with a large enough stack takes a second. Many of
  /// these cost quadratic time, which is no hang.
  uint64_t MaxDepth;
  Stmt *(*Write)(Author &);
};

template <Expr *(*Write)(Author &)> Stmt *returned(Author &A) {
  Expr *Value = Write(A);
  const Type *Result = A.Now.F->Result;
  if (!Result->isIntegral())
    return A.B.perform(Value);
  return A.B.statement(StmtKind::Return, A.B.convert(Value, Result));
}

constexpr Construct Constructs[] = {
    {"operator-chains", 10000, returned<nestOperatorChain>},
    {"nested-operands", 10000, returned<nestRightOperands>},
    {"unary-chains", 10000, returned<nestUnaryOperators>},
    {"comma-chains", 60000, returned<nestCommas>},
    {"nested-conditionals", 1000, returned<nestConditionals>},
    {"logical-chains", 1000, returned<nestLogicalChain>},
    {"nested-calls", 5000, returned<nestCalls>},
    {"nested-subscripts", 2000, returned<nestSubscripts>},
    {"nested-blocks", 5000, nestBlocks},
    {"nested-ifs", 500, nestIfs},
    {"else-if-chains", 500, nestElseIfs},
    {"nested-loops", 100, nestLoops},
    {"nested-switches", 300, nestSwitches},
    {"long-sequences", 500, nestSequence},
    {"pointer-declarators", 30000, returned<nestPointers>},
    {"array-declarators", 1000, returned<nestArrays>},
    {"function-declarators", 5000, returned<nestFunctionPointers>},
    {"typedef-chains", 5000, returned<nestTypedefs>},
    {"nested-structs", 2000, returned<nestStructs>},
    {"nested-unions", 2000, returned<nestUnions>},
    {"pointer-chains", 2000, returned<nestLinks>},
};

constexpr Feature Seasonings[] = {
    {"core-chains", 60, Capability::AccessIndex},
    {"narrow-types", 40},
    {"globals", 50},
    {"volatile", 40},
    {"shifts", 40},
    {"casts", 40},
};

/// A case has one construct, which is picked rather than turned on.
constexpr auto NestingFeatures = [] {
  std::array<Feature, std::size(Seasonings) + std::size(Constructs)> All;
  Feature *Next =
      std::copy(std::begin(Seasonings), std::end(Seasonings), All.begin());
  for (const Construct &C : Constructs)
    *Next++ = {C.Feature, 0};
  return All;
}();

} // namespace

static uint64_t chooseDepth(Author &A, uint64_t Max) {
  uint64_t Extra = A.Source.suggested([&](Choices &Dice) {
    switch (Dice.weighted(DepthWeights)) {
    case 0:
      return Dice.magnitude(0, MaxShallow);
    case 1:
      return Dice.below(std::min(MaxMiddling, Max / 4));
    default:
      return Dice.between(Max / 2, Max - 1);
    }
  });
  return 1 + Extra % Max;
}

static Block writeDeepBody(Author &A) {
  const Construct &Chosen = A.Source.pick(Constructs);
  A.Features.require(Chosen.Feature);
  A.Out.Depth = chooseDepth(A, Chosen.MaxDepth);
  if (A.Out.Depth > MaxWithinBracketLimit)
    A.Out.ExtraFlags.push_back("-fbracket-depth=1000000");
  return {Chosen.Write(A)};
}

constexpr Policy NestingPolicy{
    .Features = NestingFeatures, .Body = writeDeepBody, .MaxFunctions = 1};

const Family NestingFamily = familyInC<NestingPolicy>("nesting", /*Weight=*/20);

} // namespace bpfhunt
