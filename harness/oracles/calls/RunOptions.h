// How the code of a case is run.

#ifndef BPFHUNT_HARNESS_ORACLES_CALLS_RUNOPTIONS_H
#define BPFHUNT_HARNESS_ORACLES_CALLS_RUNOPTIONS_H

#include "harness/artifacts/Artifacts.h"
#include "harness/machines/interpreter/Interpreter.h"
#include "harness/verdict/Verdict.h"

namespace bpfhunt {

constexpr uint64_t UsualSteps = 2'000'000;

/// With the prototypes of the case's IR, if it can be read, and the calling
/// convention that the toolchain is probed to have.
inline InterpreterOptions runOptionsFor(Artifacts &Made) {
  return {.MaxSteps = UsualSteps,
          .Types = Made.ir() ? &Made.ir()->Types : nullptr,
          .StackArguments = Made.supports(Capability::StackArguments),
          .TwoWordResults = Made.supports(Capability::TwoWordResults)};
}

/// Whether the trap is only how a malformed object shows at run time.
inline bool followsFromObject(const Execution &Run, const Verdict &SoFar) {
  bool IsInFlow =
      llvm::is_contained({Trap::BadJump, Trap::RanOffEnd, Trap::BadInstruction,
                          Trap::WrongCpu, Trap::DeepCalls},
                         Run.Stopped);
  return llvm::any_of(SoFar.Findings, [&](const Finding &F) {
    return F.Kind == FindingKind::Object &&
           llvm::is_contained(F.Symbols, IsInFlow ? Run.Function : Run.Symbol);
  });
}

} // namespace bpfhunt

#endif
