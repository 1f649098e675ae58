#include "fuzzers/store/Ranking.h"

#include "llvm/ADT/STLExtras.h"

namespace bpfhunt {

static Exposure exposureOf(const StoredFinding &F) {
  Exposure Exposed{Reach::RareFlags, "flags that cannot be read"};
  if (F.Shown.Exposed)
    Exposed = *F.Shown.Exposed;
  else if (std::optional<Case> C = F.reducedCase())
    Exposed = estimateExposure(*C);
  if (F.Depth)
    return {Reach::AbsurdSize,
            formatv("nesting about {0} levels deep", F.Depth), Exposed.OnX86};
  return Exposed;
}

Rank rankOf(const StoredFinding &F) {
  return rankOf(F.What, F.Shown.Releases, exposureOf(F), !F.Users.Link.empty());
}

void rankFindings(std::vector<StoredFinding> &Findings) {
  // Among equals, a reduced case is less work, and more hits mean that more
  // programs meet the defect.
  std::multimap<std::tuple<Status, int, bool, int64_t, std::string>,
                StoredFinding>
      Ranked;
  for (StoredFinding &F : Findings) {
    std::tuple Key(needsAttention(F.State) ? Status::New : F.State,
                   -rankOf(F).score(), !F.IsReduced,
                   -static_cast<int64_t>(F.hits()), F.What.Cause);
    Ranked.emplace(std::move(Key), std::move(F));
  }
  llvm::move(llvm::make_second_range(Ranked), Findings.begin());
}

} // namespace bpfhunt
