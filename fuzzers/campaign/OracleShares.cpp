#include "fuzzers/campaign/OracleShares.h"

#include "harness/oracles/Oracle.h"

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

} // namespace bpfhunt
