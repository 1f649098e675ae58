#include "harness/oracles/Oracle.h"
#include "harness/oracles/object/ObjectRules.h"

namespace bpfhunt {

OracleResult judgeObject(Subject &S) {
  if (S.Made.Input.Lang == Language::Assembly)
    return OracleResult::notApplicable("assembly places its code by hand");
  OracleResult Result;
  // The IR is read only once a rule is broken, to see whose doing that is.
  auto Report = [&](const CodeFunction &F, Finding Broken) {
    const Artifact<ir::Program> &Source = S.Made.ir();
    if (!Source)
      return Result.skip({Source.reason(), Broken.Detail});
    const ir::Function *Written = Source->find(F.Name);
    if (Written && Written->IsNaked)
      return;
    if (Source->constructsIn(F.Name).hasAny(ir::AsmPlacesCode) &&
        !hasTruncatedBranch(S.Made.code(), F))
      return Result.skip(
          {"inline assembly places code by hand", Broken.Detail});
    Broken.Symbols = {F.Name.str()};
    Broken.Places = {F.Name.str()};
    Result.add(std::move(Broken));
  };
  for (auto *Rule :
       {checkBranches, checkFunctionEnds, checkJumpTables, checkStrayJumps})
    Rule(*S.Made.object(), S.Made.code(), Report);
  checkInstructions(S.Made, Report);
  checkPadding(S.Made, Result);
  checkSymbols(S.Made, Result);
  checkIntroducedCalls(S.Made, Result);
  return Result;
}

} // namespace bpfhunt
