#include "fuzzers/campaign/RecentYield.h"
#include "fuzzers/guided/Frontier.h"
#include "fuzzers/guided/MutateIR.h"
#include "test/unit/Testing.h"

using namespace bpfhunt;

namespace {

class FrontierTest : public testing::Test {
protected:
  double add(StringRef Name, Strategy By, double Seconds, bool IsClean = true) {
    Candidate C{{{Language::IR, Name.str(), must(parsePipeline("llc %s"))}}};
    C.By = By;
    return Parents.add(
        C, {.Seconds = Seconds, .IsClean = IsClean, .Signals = {0}});
  }
  std::string pick() {
    auto Picked = Parents.pick(Dice, [](const Parent &) { return true; });
    return Picked ? Picked->Entry : "none";
  }

  BlockTable Blocks{.Addresses = {16}, .IsGeneric = {false}};
  Frontier Parents{Blocks};
  Choices Dice = Choices::fromSeed(1);
};

TEST_F(FrontierTest, KeepsTheQuickestCaseThatPasses) {
  EXPECT_GT(add("failing", Strategy::Generate, 1, /*IsClean=*/false), 0);
  EXPECT_EQ(pick(), "none");
  EXPECT_EQ(add("slow", Strategy::Generate, 3), 0);
  add("quick", Strategy::MutateIR, 2);
  add("slower", Strategy::MutateIR, 4);
  EXPECT_THAT(pick(), testing::HasSubstr("quick"));
  EXPECT_EQ(Parents.backendBlocks(), 1U);
}

TEST_F(FrontierTest, DropsOnlyWhatGenerationReachesOften) {
  for (int I = 0; I < 100; ++I)
    add("mutant", Strategy::MutateChoices, 1);
  EXPECT_THAT(pick(), testing::HasSubstr("mutant"));
  for (int I = 0; I < 10; ++I)
    add("generated", Strategy::Generate, 1);
  EXPECT_EQ(pick(), "none");
}

TEST_F(FrontierTest, KeepsACaseWithARareHit) {
  Parents.add({{{Language::IR, "failing", must(parsePipeline("llc %s"))}}},
              {.Seconds = 1, .Hits = {"wrong result"}});
  EXPECT_THAT(pick(), testing::HasSubstr("failing"));
}

TEST(RecentYield, ForgetsWhatAWayBroughtLongAgo) {
  RecentYield<char> Yields;
  for (char Fruitful : {'a', 'b'}) {
    for (int I = 0; I < 100; ++I)
      for (char Way : {'a', 'b'})
        Yields.add(Way, 1, Way == Fruitful);
    EXPECT_GT(Yields.relativeRate(Fruitful), 1.8);
    EXPECT_LT(Yields.relativeRate(Fruitful == 'a' ? 'b' : 'a'), 0.2);
  }
  EXPECT_EQ(Yields.relativeRate('c'), 1);
}

TEST(MutateIR, GivesVariedMutantsThatTheCompilerReads) {
  constexpr StringRef Parent =
      R"(; RUN: llc -mtriple=bpfel -mcpu=v4 -filetype=obj %s
; CALL: f(1, 2) == 3
define i32 @f(i32 %a, i32 %b) {
  %sum = add i32 %a, %b
  %small = icmp ult i32 %sum, 9
  %result = select i1 %small, i32 %sum, i32 0
  ret i32 %result
}
)";
  constexpr unsigned Tries = 40;
  Choices Dice = Choices::fromSeed(1);
  std::set<std::string> Mutants;
  for (unsigned I = 0; I < Tries; ++I)
    if (auto Mutant = mutateIR(Parent, /*HasGotox=*/true, Dice))
      Mutants.insert(*Mutant);
  EXPECT_GT(Mutants.size(), Tries * 3 / 4);
  for (const std::string &Text : Mutants) {
    Case C = must(parseCase(Text, Language::IR));
    EXPECT_TRUE(C.Calls.empty());
    EXPECT_NE(must(judgeOn(22).judge(C, {.IsBrief = true})).outcome(),
              Outcome::Invalid)
        << Text;
  }
}

} // namespace
