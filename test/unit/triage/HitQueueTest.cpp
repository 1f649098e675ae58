#include "fuzzers/hits/HitQueue.h"
#include "test/unit/triage/FakeCompiler.h"

namespace bpfhunt {

namespace {
class HitQueueTest : public testing::Test {
protected:
  /// Reports what \p By finds in \p Text. Returns whether its key was seen.
  bool report(const Twine &Text, Judge &By) {
    Case C = caseOf(Text);
    return must(Queue.report(*J, {must(By.judge(C)).Findings.at(0), C}, Count));
  }
  void drain() {
    while (Queue.waiting(Novelty::Backlog))
      must(Queue.reduceNext(*J, Novelty::Backlog, 10, Count));
  }

  std::unique_ptr<Judge> J = judgeWith([](const Case &C, Compilation &Result) {
    crashOn("one", "A")(C, Result);
    if (Result.succeeded())
      crashOn("two", "B")(C, Result);
  });
  std::unique_ptr<ScratchFolder> Scratch = must(ScratchFolder::create());
  Store Findings = must(Store::open(Scratch->path()));
  unsigned Announced = 0;
  HitQueue Queue{
      Findings, "run", {}, [this](const StoredFinding &) { ++Announced; }};
  Tally Count;
};
} // namespace

TEST_F(HitQueueTest, StoresAHitAtOnceAndThenReducesIt) {
  EXPECT_FALSE(report("int other(int x) { return x * 3; } int one;", *J));
  ASSERT_EQ(Findings.ranked().size(), 1U);
  EXPECT_FALSE(Findings.ranked()[0].IsReduced);
  drain();
  ASSERT_EQ(Findings.ranked().size(), 1U);
  EXPECT_TRUE(Findings.ranked()[0].IsReduced);
  EXPECT_THAT(Findings.ranked()[0].Reduced,
              testing::Not(testing::HasSubstr("other")));
  EXPECT_EQ(Announced, 1U);
}

TEST_F(HitQueueTest, CountsRepeatsAndKeepsDefectsApart) {
  report("int one;", *J);
  EXPECT_TRUE(report("long one;", *J));
  EXPECT_FALSE(report("int two;", *J));
  drain();
  ASSERT_EQ(Findings.ranked().size(), 2U);
  EXPECT_EQ(Findings.ranked()[0].hits(), 2U);
  EXPECT_EQ(Findings.ranked()[1].hits(), 1U);
}

TEST_F(HitQueueTest, LooksAtAHitOutOfTurnIfNoFindingExplainsIt) {
  auto Report = [&](std::vector<StringRef> Features) {
    Case C = caseOf("int one;");
    must(Queue.report(*J,
                      {.What = must(J->judge(C)).Findings.at(0),
                       .Input = C,
                       .Features = Features},
                      Count));
    return Queue.hasUnexplained();
  };
  for (int Hits = 0; Hits < 4; ++Hits) {
    Report({"loops"});
    drain();
  }
  EXPECT_FALSE(Report({"loops", "calls"}));
  EXPECT_TRUE(Report({"calls"}));
  // It has the stored cause, which thus needs neither feature.
  must(Queue.siftNext(*J, Count));
  EXPECT_EQ(Queue.waiting(Novelty::Backlog), 0U);
  EXPECT_FALSE(Report({"switches"}));
}

TEST_F(HitQueueTest, OnlyCountsWhatTheStockCompilerDoesNotShow) {
  report("int three;", *judgeWith(crashOn("three", "C")));
  EXPECT_TRUE(Findings.findings().empty());
  EXPECT_EQ(Count.Unconfirmed.size(), 1U);
}

} // namespace bpfhunt
