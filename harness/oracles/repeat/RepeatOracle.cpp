// The same input gives the same bytes under another layout of the heap, and
// debug info changes no instruction.

#include "harness/oracles/Expectation.h"
#include "harness/oracles/Oracle.h"
#include "harness/oracles/compile/FurtherCompile.h"
#include "harness/readers/object/Difference.h"

namespace bpfhunt {

using Part = ObjectDifference::Part;

/// Returns whether the object is the same twice.
static bool checkHeap(Artifacts &Made, OracleResult &Result) {
  auto Report = [&](FindingKind Kind, const Twine &What, std::string Detail) {
    std::string Rule =
        (What + " depends on the layout of the compiler's heap").str();
    Result.add({.Kind = Kind,
                .Rule = Rule,
                .Detail = std::move(Detail),
                .Cause = Rule,
                .Wanted = expect(Demand::SameUnderAnyHeap)});
  };
  Artifacts &Again = Made.perturbed();
  if (Again.compilation().Product == Made.compilation().Product)
    return true;
  if (skipIfStopped(Again, Result))
    return false;
  if (Made.dependsOnTime()) {
    Result.skip({"the source asks for the time of its compile"});
    return false;
  }
  if (!Again.object()) {
    Report(FindingKind::Object, "whether there is an object",
           "the compile fails once freed and fresh memory is overwritten");
    return false;
  }
  std::vector<ObjectDifference> All = compareObjects(
      *Made.object(), "at first", *Again.object(), "under another heap");
  // A difference in code moves symbols and the records of BTF.
  auto First =
      llvm::min_element(All, [](auto &A, auto &B) { return A.In < B.In; });
  if (First == All.end())
    Report(FindingKind::Object, "DWARF or the order of symbols",
           "the objects differ, although in nothing that a loader reads");
  else
    Report(First->In == Part::Types ? FindingKind::Btf : FindingKind::Object,
           First->What, First->Detail);
  return false;
}

/// CO-RE needs debug info, and is lowered to other code without it.
static bool usesCore(Artifacts &Made) {
  return !Made.ir() || Made.ir()->Uses.hasAny(ir::CoreIntrinsic);
}

static void checkDebugInfo(Artifacts &Made, OracleResult &Result) {
  // IR brings its debug info with it, whatever the flags say.
  if (Made.Input.Lang != Language::C ||
      (Made.btf() && !Made.btf()->Relocations.empty()))
    return;
  Case Toggled = Made.Input;
  replaceFlags(Toggled.Pipeline[0], Setting::DebugInfo);
  if (!Made.Options.HasDebugInfo)
    Toggled.Pipeline[0].Flags.push_back(
        isCc1(Toggled.Pipeline[0]) ? "-debug-info-kind=limited" : "-g");
  Artifacts &Other = Made.variant(std::move(Toggled));
  auto [With, Without] =
      Made.Options.HasDebugInfo ? std::tie(Made, Other) : std::tie(Other, Made);
  if (!Other.object()) {
    if (!usesCore(With))
      Result.skip({"the case compiles only with debug info, or only without"});
    return;
  }
  for (const ObjectDifference &D :
       compareObjects(*With.object(), "with -g", *Without.object(), "without"))
    if (D.In == Part::Code && !usesCore(With))
      Result.add({.Kind = FindingKind::Object,
                  .Rule = "debug info changes the code",
                  .Detail = D.Detail,
                  .Wanted = expect(Demand::SameWithoutDebugInfo)});
}

OracleResult judgeRepeated(Subject &S) {
  if (S.Made.Input.Object)
    return OracleResult::notApplicable("the object was made elsewhere");
  Artifacts &Made = S.Made.besideVariants();
  if (!Made.object())
    return Skip{"a second compile fails"};
  OracleResult Result;
  if (checkHeap(Made, Result) ||
      (!Result.Findings.empty() && Result.Findings[0].Kind == FindingKind::Btf))
    checkDebugInfo(Made, Result);
  // BTF that is known to be faulty may hold garbage.
  if (S.SoFar.find(FindingKind::Btf) &&
      std::erase_if(Result.Findings, [](const Finding &F) {
        return F.Kind == FindingKind::Btf;
      }))
    Result.skip(
        {.Reason = "the BTF is faulty by itself", .IsAccountedFor = true});
  return Result;
}

} // namespace bpfhunt
