#include "reducers/bisect/Locate.h"
#include "harness/support/Text.h"
#include "reducers/bisect/Releases.h"
#include "reducers/blame/Passes.h"
#include "reducers/reduce/Directives.h"

namespace bpfhunt {

static Expected<bool> showsSimilar(Judge &J, const Case &C, const Finding &F) {
  Expected<Verdict> V = J.judge(C, {.Only = F.Is});
  if (!V)
    return V.takeError();
  return counterpartOf(F, *V) != nullptr;
}

static Error locateFailure(Judge &J, const Case &C, const Finding &F,
                           Whereabouts &Where) {
  for (Stage Last : {Stage::Optimizer, Stage::FrontEnd}) {
    std::optional<Case> Start = stopAfter(C, Last);
    Expected<bool> Fails = Start ? showsSimilar(J, *Start, F) : false;
    if (!Fails)
      return Fails.takeError();
    if (!*Fails)
      break;
    Where.In = Last;
  }
  Where.Pass = F.Is == Kind::Verifier
                   ? StringRef(F.Signature).split(" after ").second
                   : between(F.Detail, " in pass '", "'");
  return Error::success();
}

static Error locateByBisection(Judge &J, const Case &C, const Finding &F,
                               Whereabouts &Where) {
  GuiltyPass Pass;
  if (Error E = bisectPasses(J, C, F).moveInto(Pass))
    return E;
  // A pass of the optimizer may only shape the code that the backend gets
  // wrong.
  Where.Pass = Pass.Name;
  if (!isCompileFailure(F.Is) && !Pass.Name.empty() && !Pass.InCodeGenerator)
    Where.Pass += ", or what the code generator makes of its output";
  if (!isCompileFailure(F.Is) && !Pass.InCodeGenerator &&
      (F.Is == Kind::Core || !Pass.Name.empty()))
    Where.In = Stage::Optimizer;
  return Error::success();
}

/// Reduction keeps -O2, but a reader wants to know whether it matters.
static std::vector<FlagChange> flagsToTry(const Case &C) {
  std::vector<FlagChange> Changes = plainerFlags(C);
  if (C.hasFlag("-O2")) {
    Case Unoptimized = C;
    for (Command &Step : Unoptimized.Pipeline)
      llvm::replace(Step.Flags, std::string("-O2"), std::string("-O0"));
    Changes.push_back({"-O2", std::move(Unoptimized)});
  }
  return Changes;
}

Expected<Whereabouts> locate(Judge &J, const Case &C, const Finding &F) {
  Whereabouts Where;
  if (isCompileFailure(F.Is))
    if (Error E = locateFailure(J, C, F, Where))
      return E;
  if (F.Is == Kind::Btf && StringRef(F.Signature).starts_with("clang "))
    Where.In = Stage::FrontEnd;
  else if (F.Is == Kind::Btf)
    Where.Pass = "BPF Assembly Printer";
  else if (Where.Pass.empty() && Where.In != Stage::FrontEnd &&
           F.Is != Kind::Hang)
    if (Error E = locateByBisection(J, C, F, Where))
      return E;

  for (const FlagChange &Change : flagsToTry(C)) {
    Expected<bool> Shows = showsSimilar(J, Change.Changed, F);
    if (!Shows)
      return Shows.takeError();
    if (!*Shows)
      Where.Flags.push_back(Change.Flag);
  }
  return Where;
}

} // namespace bpfhunt
