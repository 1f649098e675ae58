#include "fuzzers/campaign/OracleShares.h"

#include "fuzzers/hits/Confirm.h"

#include "llvm/Support/xxhash.h"

namespace bpfhunt {

/// A larger case is slow to compile even once.
static constexpr size_t MaxSourceBytes = 32 << 10;
static constexpr unsigned WholeShare = 1000;

Case withOracles(const Candidate &C, ArrayRef<std::string> Always) {
  Case Asking = C.Made.Input;
  Asking.askFor(Always);
  if (!C.From || Asking.Source.size() > MaxSourceBytes)
    return Asking;
  Choices Dice = Choices::fromSeed(llvm::xxh3_64bits(Asking.Source));
  for (const Oracle &O : allOracles())
    if (O.Share && Dice.below(WholeShare) < *O.Share)
      Asking.askFor(O.Name.str());
  return Asking;
}

JudgeOptions searchOptions(Judge &J, const Case &Input, bool IsGenerated) {
  // The results of CALL lines fold in all that a function wrote, so comparing
  // its effects as well adds little, and costs as much as the compile. A
  // baseline spares the oracles all but the few cases that differ.
  constexpr unsigned OneIn = 4;
  return {.CpuSeconds = SearchSeconds,
          .TrustsCalls = IsGenerated,
          .IsBrief = J.baseline() || Input.Calls.empty() ||
                     Input.asksFor("effects") ||
                     llvm::xxh3_64bits(Input.Source) % OneIn == 0};
}

} // namespace bpfhunt
