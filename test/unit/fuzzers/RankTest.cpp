#include "fuzzers/report/Plot.h"
#include "fuzzers/store/Ranking.h"
#include "test/unit/Testing.h"

namespace bpfhunt {

/// \p Standings has the first letter of a standing for each release from 18 on,
/// or '-' for one that was not tried.
static StoredFinding failingOn(StringRef Standings,
                               FindingKind Kind = FindingKind::Crash) {
  StoredFinding F{{Kind, "rule", "detail", Standings.str()}};
  F.Reduced = "// RUN: clang -O2\n";
  using enum Standing;
  for (auto [Index, Letter] : llvm::enumerate(Standings))
    for (Standing Each : {Bad, Good, Declined, Other, Unjudged})
      if (nameOf(Each).front() == Letter)
        F.Shown.Releases.push_back({{.Release = 18 + unsigned(Index)}, Each});
  return F;
}

TEST(Rank, TellsTheHistory) {
  for (auto [Standings, Brief] :
       {std::pair("bbbbbb", "loud, since 18, ordinary C"),
        {"gggbbb", "loud, broke in 21, ordinary C"},
        {"bgbbbu", "loud, broke in 20, ordinary C"},
        {"gg-obb", "loud, broke after 19, ordinary C"},
        {"dddbbb", "loud, since 21, ordinary C"},
        {"gbbbgg", "loud, gone in 22, ordinary C"},
        {"----b-", "loud, ordinary C"},
        {"", "loud, ordinary C"}}) {
    Rank R = rankOf(failingOn(Standings));
    EXPECT_EQ(R.brief(), Brief);
    EXPECT_EQ(R.IsRegression, StringRef(Brief).contains("broke")) << Standings;
  }
}

TEST(Rank, AnAncientReleaseShowsNoRegression) {
  StoredFinding F = failingOn("gbb");
  F.Shown.Releases[0].On.Release = 9;
  EXPECT_EQ(rankOf(F).brief(), "loud, since 19, ordinary C");
}

TEST(Rank, PutsFreshRegressionsFirstAndFixedDefectsLast) {
  std::vector All{failingOn("bbbbgg", FindingKind::WrongCode),
                  failingOn("bbbbbb"),
                  failingOn("gbbbbb"),
                  failingOn("gggbbb"),
                  failingOn("gggggb"),
                  failingOn("b")};
  All.back().What.IsRegression = true;
  All.back().State = Status::BackAgain;
  rankFindings(All);
  std::string Order;
  for (const StoredFinding &F : All)
    Order += F.What.Cause + " ";
  EXPECT_EQ(Order, "b gggggb gggbbb gbbbbb bbbbbb bbbbgg ");
}

TEST(Plot, APauseInTheSearchTakesNoRoom) {
  RunRecord Shard;
  Shard.Timeline = {{10, 100}, {90, 100}, {100, 200}};
  Summary Totals{{Shard, Shard}};
  EXPECT_EQ(casesJudgedBy(Totals, 5), 100);
  EXPECT_EQ(casesJudgedBy(Totals, 10), 200);
  EXPECT_EQ(casesJudgedBy(Totals, 89), 200);
  EXPECT_EQ(casesJudgedBy(Totals, 95), 300);
  EXPECT_EQ(casesJudgedBy(Totals, 500), 400);
}

} // namespace bpfhunt
