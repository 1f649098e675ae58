// Unoptimized code seldom loads, so a plain bisection from no passes to all of
// them would start from a rejection. This one first looks for a limit at which
// the program loads. It limits the optimizer and the code generator apart,
// since the code generator's passes are needed after any part of the optimizer.

#include "triage/bisect/Rejection.h"

#include "triage/baseline/LoadComparison.h"
#include "triage/bisect/Stages.h"

namespace bpfhunt {

/// The limit is lowered by a third at a time. Below this, each limit is tried:
/// only a few passes lie between the one that puts variables into registers and
/// the first that do harm.
static constexpr size_t EarlyPasses = 32;

static bool loads(Experiment &Try, const Case &C) {
  Verdict V = Try.judge(standingAlone(C, Try.Failure));
  return V.Findings.empty() && V.gapFor(FindingKind::Load).empty();
}

/// \p LoadsAt is false for all of \p Passes.
static GuiltyPass searchLimits(ArrayRef<GuiltyPass> Passes, size_t Early,
                               function_ref<bool(size_t)> LoadsAt) {
  size_t Good, Bad = Passes.size();
  for (;; Bad = Good) {
    if (!Bad)
      return {};
    Good = Bad <= Early ? Bad - 1 : std::max(Bad * 2 / 3, Early);
    if (LoadsAt(Good))
      break;
  }
  while (Bad - Good > 1) {
    size_t Middle = (Good + Bad) / 2;
    (LoadsAt(Middle) ? Good : Bad) = Middle;
  }
  GuiltyPass Pass = Passes[Good];
  Pass.Number = Bad;
  return Pass;
}

static GuiltyPass searchCodeGenerator(Experiment &Try, const Case &Lowered) {
  GuiltyPass Pass =
      searchLimits(listPasses(Try, Lowered), /*Early=*/0, [&](size_t Limit) {
        return loads(Try, withPassLimit(Lowered, Limit));
      });
  Pass.InCodeGenerator = true;
  return Pass;
}

static GuiltyPass rejectingPass(Experiment &Try, const Case &C) {
  std::optional<Case> Optimizer = stopAfter(C, Stage::Optimizer);
  if (!Optimizer || C.Pipeline.front().Program == Tool::Llc)
    return searchCodeGenerator(Try, C);
  auto LoweredAfter = [&](const Case &Start) {
    return startAtCodeGenerator(C, Try.compile(Start).Product);
  };
  Case Lowered = LoweredAfter(*Optimizer);
  if (loads(Try, Lowered))
    return {};
  if (GuiltyPass Pass = searchCodeGenerator(Try, Lowered); Pass.Number)
    return Pass;
  // Most passes change nothing, and the same IR need not be loaded twice.
  std::map<std::string, bool> Known{{Lowered.Source, false}};
  return searchLimits(
      listPasses(Try, *Optimizer), EarlyPasses, [&](size_t Limit) {
        Case Part = LoweredAfter(withPassLimit(*Optimizer, Limit));
        auto [Entry, IsNew] = Known.try_emplace(Part.Source);
        return IsNew ? Entry->second = loads(Try, Part) : Entry->second;
      });
}

Expected<GuiltyPass> findRejectingPass(Judge &J, const Case &C,
                                       const Finding &F) {
  Experiment Try(J.alone(), F);
  return Try.conclude(rejectingPass(Try, C));
}

/// Whether the case loads if it is compiled for another CPU.
static bool dependsOnCpu(Experiment &Try, const Case &C) {
  return llvm::any_of(ArrayRef<unsigned>{2, 3, 4}, [&](unsigned Cpu) {
    Case Other = C;
    Command &Last = Other.Pipeline.back();
    replaceFlags(Last, Setting::Cpu, {"-mcpu=v" + std::to_string(Cpu)});
    replaceFlags(Last, Setting::Features);
    return loads(Try, Other);
  });
}

static std::string causeWithoutCure(const Finding &F) {
  return "rejected whichever passes are skipped: " + F.Rule;
}

Expected<std::string> blameRejection(Judge &J, const Case &C,
                                     const Finding &F) {
  if (C.Object)
    return F.cause();
  Experiment Try(J.alone(), F);
  std::string Pass = rejectingPass(Try, C).Name;
  if (Pass.empty() && dependsOnCpu(Try, C))
    Pass = "lowering";
  return Try.conclude(Pass.empty() ? causeWithoutCure(F)
                                   : "rejected after " + Pass + ": " + F.Rule);
}

bool mayBeVerifiersLimit(const Finding &F, ArrayRef<ReleaseVerdict> Row) {
  return F.Kind == FindingKind::Load && !F.IsRegression &&
         F.Cause == causeWithoutCure(F) &&
         llvm::none_of(Row, [](const ReleaseVerdict &R) {
           return R.Kind == Standing::Good;
         });
}

} // namespace bpfhunt
