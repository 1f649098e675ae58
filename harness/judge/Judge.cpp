#include "harness/judge/Judge.h"

#include "harness/support/Stopwatch.h"

namespace bpfhunt {

Expected<std::unique_ptr<Judge>> Judge::create(const Toolchain &T) {
  Expected<std::unique_ptr<Compiler>> Fast = createFastCompiler(T);
  return Fast ? create(std::move(*Fast)) : Fast.takeError();
}

Expected<std::unique_ptr<Judge>>
Judge::create(std::unique_ptr<Compiler> Fast, std::unique_ptr<Compiler> Stock) {
  if (!Stock)
    if (Error E = createStockCompiler(Fast->toolchain()).moveInto(Stock))
      return E;
  return std::unique_ptr<Judge>(new Judge(std::move(Fast), std::move(Stock)));
}

static OracleResult runOracle(const Oracle &O, Subject &S) {
  Artifacts &Made = S.Made;
  if (S.SoFar.Oracles.empty()) {
    if (Error E = checkOracleNames(Made.Input.Oracles))
      return Skip{"the ORACLES line names no oracle",
                  "ORACLES: " + toString(std::move(E)), Outcome::Invalid};
  } else if (!Made.object() && !(O.JudgesRefusedAssembly &&
                                 Made.Input.Lang == Language::Assembly)) {
    return OracleResult::notApplicable(Made.object().reason());
  }
  OracleResult Result = O.Run(S);
  if (O.Share)
    for (Finding &F : Result.Findings)
      F.OptionalOracle = O.Name;
  return Result;
}

Expected<Verdict> runOracles(Artifacts &Made, const JudgeOptions &Options) {
  Verdict V;
  Subject S{Made, Options, V};
  for (const Oracle &O : allOracles()) {
    bool IsFirst = V.Oracles.empty();
    if (!O.runsOn(Made.Input) || (!IsFirst && Options.Only &&
                                  !llvm::is_contained(O.Kinds, *Options.Only)))
      continue;
    Stopwatch Spent;
    V.record(O.Name, O.Kinds, runOracle(O, S));
    V.Oracles.back().Seconds = Spent.seconds();
  }
  // A search finds an input for most faulty relocations, which tells no more.
  V.HasExplainedWrongCode =
      std::erase_if(V.Findings, [All = Verdict{V.Findings}](const Finding &F) {
        return !F.Input.empty() && All.explanationOf(F);
      });
  V.Output = Made.compilation().Process.Stderr;
  if (Error E = Made.takeError())
    return E;
  return V;
}

/// \p Main makes the compile that is judged, \p Aside any others.
static Expected<Verdict> judgeWith(Compiler &Main, Compiler &Aside,
                                   const Case &C, const JudgeOptions &Options) {
  Artifacts Made(C, Aside);
  Made.compileWith(Main, Options.CpuSeconds);
  return runOracles(Made, Options);
}

Expected<Verdict> Judge::judge(const Case &C, const JudgeOptions &Options) {
  return judgeWith(*Fast, *Fast, C, Options);
}

Expected<Verdict> Judge::judgeStock(const Case &C,
                                    const JudgeOptions &Options) {
  // What these oracles find is in the further compiles.
  return judgeWith(*Stock, asksForOptionalOracle(C) ? *Stock : *Fast, C,
                   Options);
}

const Finding *findAgain(const Verdict &Stock, const Finding &F) {
  // With nothing attached there are no stacks, and these are named by theirs.
  if (F.Kind != FindingKind::Crash && F.Kind != FindingKind::Hang &&
      F.Kind != FindingKind::Memory)
    return Stock.find(F.signature());
  return Stock.find(F.Kind);
}

} // namespace bpfhunt
