#include "harness/oracles/code/Calls.h"
#include "harness/oracles/code/ObjectRules.h"
#include "harness/support/Text.h"

namespace bpfhunt {

using ObjectRule = void (*)(const Subject &, const Code &, Verdict &);

static constexpr ObjectRule ControlFlowRules[] = {
    checkBranches,
    checkFunctionEnds,
    checkJumpTables,
    checkStrayJumps,
};

/// Whether assembly in \p Source places jumps or functions without the
/// compiler's knowledge. Where they go is then the author's business.
static bool steersByHand(StringRef Source) {
  constexpr StringRef Marks[] = {"goto +", "goto -", "gotol +",   "gotol -",
                                 "gotox ", "naked",  "@function", ".8byte",
                                 ".quad ", ".byte ", ".long "};
  return Source.contains("asm") && containsAny(Source, Marks);
}

/// Whether \p Stopped is only how a fault that \p Object lists shows at run
/// time, and so not a second finding.
static bool followsFrom(Trap Stopped, const Verdict &Object) {
  return llvm::any_of(Object.Findings, [&](const Finding &F) {
    StringRef Rule = F.Signature;
    if (Stopped == Trap::BadJump)
      return Rule.starts_with("branch") || Rule.starts_with("jump-table");
    return Stopped == Trap::RanOffEnd && Rule == "function runs off its end";
  });
}

Error judgeCode(const Subject &S, Verdict &V) {
  Code Text(S.Object);
  Verdict Object;
  if (!steersByHand(S.Input.Source))
    for (ObjectRule Rule : ControlFlowRules)
      Rule(S, Text, Object);
  checkSymbols(S, Text, Object);
  for (const Finding &F : Object.Findings)
    V.add(F);
  if (!S.wants(Kind::WrongCode))
    return Error::success();

  Expected<std::vector<CallCheck>> Checks = checkCalls(S);
  if (!Checks)
    return Checks.takeError();
  for (const CallCheck &Check : *Checks) {
    if (Check.Is == Outcome::Invalid || Check.Is == Outcome::Unsupported)
      V.refuse(Check.Is, Check.Detail);
    else if (Check.Is == Outcome::Finding &&
             !followsFrom(Check.Stopped, Object))
      V.add({Kind::WrongCode, Check.Signature, Check.Detail, Check.Mend});
  }
  return Error::success();
}

} // namespace bpfhunt
