#include "fuzzers/store/Merge.h"
#include "fuzzers/store/Ranking.h"
#include "test/unit/Testing.h"

namespace bpfhunt {

using testing::HasSubstr;

static StoredFinding findingOf(StringRef Cause, StringRef Text,
                               StringRef Run = "a") {
  StoredFinding F{{FindingKind::Btf, "signature", "detail", Cause.str()}};
  F.Original = F.Reduced = Text;
  F.Hits[Run.str()] = 2;
  return F;
}

namespace {
class StoreTest : public testing::Test {
protected:
  Store open(StringRef Name = "run") {
    return must(Store::open(Scratch->file(Name)));
  }
  RunFolder read(StringRef Name = "run") {
    return must(readRunFolder(Scratch->file(Name)));
  }

  std::unique_ptr<ScratchFolder> Scratch = must(ScratchFolder::create());
};
} // namespace

TEST_F(StoreTest, KeepsEveryField) {
  StoredFinding F = findingOf("../cause \xff", "int x;");
  F.Choices = {0, UINT64_MAX};
  F.Users.Note = "a \"note\"";
  F.Lang = Language::IR;
  F.State = Status::BackAgain;
  must(open().add(F));
  StoredFinding Again = read().Findings.at(0);
  EXPECT_EQ(describeAsJson(Again), describeAsJson(F));
  EXPECT_EQ(Again.name(), F.name());
  EXPECT_EQ(Again.Reduced, "int x;");
  EXPECT_EQ(Again.Lang, Language::IR);
}

TEST_F(StoreTest, OneFindingForEachCauseWithTheSmallestCase) {
  Store S = open();
  EXPECT_TRUE(must(S.add(findingOf("one", "long case"))));
  std::string Mine =
      joinPath(S.folderOf(S.findings().begin()->first), "mine.txt");
  must(writeFile(Mine, "kept"));
  EXPECT_FALSE(must(S.add(findingOf("one", "short", "b"))));
  EXPECT_FALSE(must(S.add(findingOf("one", "a longer case", "b"))));
  ASSERT_EQ(read().Findings.size(), 1U);
  EXPECT_EQ(read().Findings[0].Reduced, "short");
  EXPECT_EQ(read().Findings[0].hits(), 4U);
  EXPECT_EQ(must(readFile(Mine)), "kept");
}

TEST_F(StoreTest, OneCauseUnderTwoKindsIsOneFinding) {
  StoredFinding First = findingOf("one", "long case");
  StoredFinding Second = findingOf("one", "short", "b");
  Second.What.Kind = FindingKind::Core;
  Store S = open();
  must(S.add(First));
  EXPECT_FALSE(must(S.add(Second)));
  EXPECT_EQ(S.nameFor(Second), First.name());
  ASSERT_EQ(read().Findings.size(), 1U);
  EXPECT_EQ(read().Findings[0].name(), First.name());
  EXPECT_EQ(read().Findings[0].hits(), 4U);
}

TEST_F(StoreTest, FindingAFixedCauseBringsItBack) {
  StoredFinding Fixed = findingOf("one", "x");
  Fixed.State = Status::Fixed;
  Fixed.Carried = true;
  Store S = open();
  must(S.add(Fixed));
  EXPECT_FALSE(S.needsAttention());
  EXPECT_TRUE(must(S.add(findingOf("one", "still fails"))));
  EXPECT_EQ(read().Findings[0].State, Status::BackAgain);
  EXPECT_EQ(read().Findings[0].Reduced, "still fails");
}

TEST_F(StoreTest, RefusesASecondWriter) {
  Store First = open();
  EXPECT_THAT(errorOf(Store::open(First.folder())),
              HasSubstr("another bpfhunt"));
}

TEST_F(StoreTest, RefusesANewerFormat) {
  must(writeFile(Scratch->file("summary.json"), "{\"format\": 99}"));
  EXPECT_THAT(errorOf(Store::open(Scratch->path())), HasSubstr("format 99"));
  EXPECT_EQ(must(listFolder(Scratch->path())).size(), 1U);
}

TEST_F(StoreTest, MergingTwiceChangesNothing) {
  std::vector<std::string> Folders;
  for (uint64_t Shard : {0, 2}) {
    Store S = open(std::to_string(Shard));
    RunRecord Run{.Id = std::to_string(Shard), .Shard = Shard, .Shards = 3};
    Run.Count.Cases = 10;
    S.summary().add(Run);
    must(S.add(findingOf("shared", "x", Run.Id)));
    must(S.save());
    Folders.push_back(S.folder());
  }
  Store Out = open();
  for (int Again = 0; Again < 2; ++Again) {
    must(mergeRuns(Folders, Out));
    EXPECT_EQ(read().Totals.total().Cases, 20U);
    EXPECT_EQ(read().Findings.at(0).hits(), 4U);
    EXPECT_THAT(read().Totals.missingShards(), testing::ElementsAre("1/3"));
  }
}

TEST(Ranking, SilentPlainCFirstAndDepthLast) {
  StringRef Plain = "// RUN: clang -O2\n";
  std::vector All{findingOf("deep", Plain), findingOf("ir", ""),
                  findingOf("crash", Plain), findingOf("wrong", Plain),
                  findingOf("known", Plain)};
  All[0].Depth = 9000;
  All[1].Lang = Language::IR;
  All[2].What.Kind = FindingKind::Crash;
  All[3].What.Kind = FindingKind::WrongCode;
  All[4].State = Status::Known;
  rankFindings(All);
  std::string Order;
  for (const StoredFinding &F : All)
    Order += F.What.Cause + " ";
  EXPECT_EQ(Order, "wrong crash ir deep known ");
}

} // namespace bpfhunt
