#include "triage/bisect/Locate.h"

#include "harness/case/EarlyProducts.h"
#include "harness/oracles/Expectation.h"
#include "reducers/reduce/Directives.h"
#include "triage/baseline/LoadComparison.h"
#include "triage/bisect/Rejection.h"
#include "triage/blame/Needs.h"

namespace bpfhunt {

/// Tells apart the steps of the code generator that cannot be skipped.
static std::string suspectIn(Experiment &Try, const Case &Lowered) {
  const Finding &F = Try.Failure;
  if (demands(F, Demand::NoOpsBefore))
    return "the MC layer, which writes the padding";
  if (F.Mend.IsInData)
    return "instruction selection, which makes the table, or the assembly "
           "printer, which writes it";
  if (isCompileFailure(F.Kind))
    return Try.compile(stopAtAssembly(Lowered)).succeeded()
               ? "the assembly printer or the MC layer; the error comes only "
                 "when the object is written"
               : "";
  if (F.Kind != FindingKind::WrongCode)
    return Lowered.options().Level == "0" &&
                   Try.isCured(optimized(Lowered).value_or(Lowered))
               ? "none that runs; the code is right at -O1, so -O0 leaves out "
                 "a pass that it needs"
               : "no optional one, so lowering is at fault or a step is "
                 "missing";
  if (Lowered.options().Level != "0" &&
      Try.isCured(withOption(Lowered, "-regalloc=basic")))
    return "register allocation, most likely; the code is right with "
           "-regalloc=basic";
  if (F.Blamed && (F.Blamed->Construct == HugeFrame ||
                   StringRef(F.Blamed->Flags).contains("a large frame")))
    return "frame lowering, most likely; it needs a large frame, and no "
           "optional pass";
  if (F.Blamed && F.Blamed->Construct == InlineAssembly)
    return "instruction selection, which lowers the operands of the assembly, "
           "or the assembly printer, which writes them";
  return "instruction selection, most likely; it needs no optional pass, and "
         "nothing points to a later step";
}

static void locateByBisection(Experiment &Try, const Case &C,
                              Whereabouts &Where) {
  const Finding &F = Try.Failure;
  // If the code generator alone shows it, the optimizer only shapes its input.
  std::optional<Case> Lowered =
      F.Kind == FindingKind::Core || F.IsLoss || !F.OptionalOracle.empty()
          ? std::nullopt
          : codeGeneratorInput(Try, C);
  Where.Bisected = Lowered.value_or(C);
  GuiltyPass Pass = bisectPasses(Try, *Where.Bisected);
  if (F.Blamed && !F.Blamed->Pass.empty() && F.Blamed->Pass != Pass.Name)
    Pass = {F.Blamed->Pass, /*InCodeGenerator=*/true};
  // To skip instruction selection only makes it work as at -O0.
  else if (Lowered && selectsInstructions(Pass))
    Pass = {};
  Where.Pass = Pass.Name;
  Where.PassNumber = Pass.Number;
  if (Pass.Name.empty() && Lowered)
    Where.Suspect = suspectIn(Try, *Lowered);
  if (Pass.Name.empty())
    Where.Bisected.reset();
  if (!isCompileFailure(F.Kind) && !Pass.InCodeGenerator && !Lowered &&
      (F.Kind == FindingKind::Core || !Pass.Name.empty()))
    Where.In = Stage::Optimizer;
}

/// Reduction keeps -O2, but a reader wants to know whether it matters.
static std::vector<FlagChange> flagsToTry(const Case &C) {
  std::vector<FlagChange> Changes = plainerFlags(C);
  Case Unoptimized = C;
  for (Command &Step : Unoptimized.Pipeline)
    llvm::replace(Step.Flags, std::string("-O2"), std::string("-O0"));
  if (Unoptimized.Pipeline != C.Pipeline)
    Changes.push_back({"-O2", std::move(Unoptimized)});
  return Changes;
}

Expected<Whereabouts> locate(Judge &J, const Case &C, const Finding &F) {
  Experiment Try(J, F);
  Whereabouts Where{.Pass = F.Site.Pass};
  for (Stage Last : {Stage::Optimizer, Stage::FrontEnd}) {
    std::optional<Case> Start = stopAfter(C, Last);
    if (!isCompileFailure(F.Kind) || !Start || !Try.shows(*Start))
      break;
    Where.In = Last;
  }

  if (F.Kind == FindingKind::Load) {
    Expected<GuiltyPass> Pass = findRejectingPass(J, C, F);
    if (!Pass)
      return Pass.takeError();
    Where.Pass = Pass->Name;
    Where.PassNumber = Pass->Number;
    if (Pass->Number && !Pass->InCodeGenerator) {
      Where.In = Stage::Optimizer;
      Where.Bisected = stopAfter(withValueNames(C), Stage::Optimizer);
    } else if (Pass->Number) {
      Where.Bisected = codeGeneratorInput(Try, standingAlone(C, F));
    }
  } else if (F.InFrontEnd)
    Where.In = Stage::FrontEnd;
  else if (F.Kind == FindingKind::Btf)
    Where.Pass = "BPF Assembly Printer";
  else if ((Where.Pass.empty() || F.Blamed) && Where.In != Stage::FrontEnd &&
           F.Kind != FindingKind::Hang && F.Kind != FindingKind::Assembly)
    locateByBisection(Try, withValueNames(C), Where);

  for (const FlagChange &Change : flagsToTry(standingAlone(C, F)))
    // Unoptimized code is often rejected for reasons of its own.
    if (F.Kind == FindingKind::Load
            ? !Try.judge(Change.Changed).find(F.signature())
            : !Try.shows(Change.Changed))
      Where.Flags.push_back(Change.Flag);
  return Try.conclude(Where);
}

} // namespace bpfhunt
