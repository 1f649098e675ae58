#include "fuzzers/campaign/SeededSource.h"
#include "test/unit/Testing.h"

namespace bpfhunt {

static std::vector<const Family *> maps() {
  return must(selectFamilies({"maps"}, Capabilities::all()));
}

static std::map<uint64_t, std::string> drain(const RunRecord &Record,
                                             uint64_t Limit) {
  SeededSource Source(Record, maps(), Capabilities::all(), Limit);
  std::map<uint64_t, std::string> Cases;
  for (Tally Count; std::optional<Candidate> C = must(Source.next(Count));)
    Cases[C->Number] = C->Made.Input.text();
  return Cases;
}

TEST(SeededSource, ShardsDivideTheCases) {
  std::map<uint64_t, std::string> Joined;
  size_t Total = 0;
  for (uint64_t Shard = 0; Shard < 3; ++Shard) {
    auto Part = drain({.Seed = 7, .Shard = Shard, .Shards = 3}, 20);
    Total += Part.size();
    Joined.merge(Part);
  }
  EXPECT_EQ(Total, 20U);
  EXPECT_EQ(Joined, drain({.Seed = 7}, 20));
}

TEST(SeededSource, ResumesWithWhatWasUnfinished) {
  RunRecord Record;
  SeededSource Source(Record, maps(), Capabilities::all(), 4);
  Tally Count;
  must(Source.next(Count));
  Source.finished(*must(Source.next(Count)), {});
  Source.checkpoint(Record);
  EXPECT_THAT(
      drain(Record, 4),
      testing::ElementsAre(testing::Key(0), testing::Key(2), testing::Key(3)));
}

/// How many of the features of `core` fewer than five of 300 cases use.
static size_t neglectedFeatures(bool SeeksRare) {
  std::vector<const Family *> Core =
      must(selectFamilies({"core"}, Capabilities::all()));
  SeededSource Source({.Seed = 3}, Core, Capabilities::all(), std::nullopt,
                      SeeksRare);
  std::map<StringRef, unsigned> Uses;
  Tally Count;
  for (int I = 0; I < 300; ++I) {
    Candidate C = *must(Source.next(Count));
    for (StringRef Feature : C.Made.Features)
      ++Uses[Feature];
    Choices Again = Choices::replay(C.Choices);
    EXPECT_EQ(must(C.From->Generate(Again, Capabilities::all())).Input.text(),
              C.Made.Input.text());
    // Long enough to afford every rival on any machine.
    Source.finished(C, {.Seconds = 10});
  }
  return llvm::count_if(Core[0]->Features(Capabilities::all()),
                        [&](StringRef Feature) { return Uses[Feature] < 5; });
}

TEST(SeededSource, RivalsBringOutRareFeatures) {
  EXPECT_LT(neglectedFeatures(true) * 3, neglectedFeatures(false));
}

TEST(Steering, SkipsOnlyWhatWastesTimeAndNeverAllOfIt) {
  Steering Steer(1);
  Candidate Stale{{.Features = {"old", "common"}}},
      Fresh{{.Features = {"common"}}}, Quick{{.Features = {"quick"}}};
  for (int I = 0; I < 20; ++I) {
    Steer.learn(Stale, {3, true});
    Steer.learn(Fresh, {6, false});
    Steer.learn(Quick, {0.01, true});
  }
  int Skipped = 0;
  EXPECT_FALSE(Steer.skips(Quick));
  for (int I = 0; I < 100; ++I) {
    EXPECT_FALSE(Steer.skips(Fresh));
    Skipped += Steer.skips(Stale);
  }
  EXPECT_GT(Skipped, 60);
  EXPECT_LT(Skipped, 100);
}

TEST(Steering, HoldsLargeCasesToTheirShareOfTheTime) {
  Steering Steer(1);
  Candidate Small, Large{{{.Source = std::string(1 << 20, ' ')}}};
  EXPECT_FALSE(Steer.skips(Large));
  Steer.learn(Large, {1});
  EXPECT_TRUE(Steer.skips(Large));
  EXPECT_FALSE(Steer.skips(Small));
  Steer.learn(Small, {100});
  EXPECT_FALSE(Steer.skips(Large));
}

} // namespace bpfhunt
