#include "fuzzers/hits/Known.h"
#include "test/unit/triage/FakeCompiler.h"

namespace bpfhunt {

using testing::HasSubstr;

static void noFault(const Case &, Compilation &) {}

static void loseSubtraction(const Case &C, Compilation &Result) {
  miscompile([](Instruction &I) {
    if (I.isAlu() && I.operation() == bpf::Sub)
      I.Opcode ^= bpf::Sub ^ bpf::Add;
  })(C, Result);
}

/// What becomes of the finding of \p Yesterday's compiler on \p Today's.
static Replay replayOn(const Fault &Yesterday, const Fault &Today) {
  Case C =
      caseOf("// CALL: f(9, 2) == 7\nlong f(long a, long b) { return a - b; }");
  StoredFinding Earlier{must(judgeWith(Yesterday)->judge(C)).Findings.at(0)};
  Earlier.Reduced = C.text();
  return must(replay(*judgeWith(Today), {"known", C, Earlier}));
}

TEST(Known, StaysKnownWhileItShows) {
  Replay R = replayOn(loseSubtraction, loseSubtraction);
  EXPECT_EQ(R.Findings.at(0).State, Status::Known);
  EXPECT_EQ(R.Findings[0].Reason, "");
  EXPECT_TRUE(R.Others.empty());
}

TEST(Known, IsFixedOnceItsOraclePasses) {
  for (const Fault &Yesterday : {Fault(loseSubtraction), crashOn("f", "A")})
    EXPECT_EQ(replayOn(Yesterday, noFault).Findings.at(0).State, Status::Fixed);
}

TEST(Known, IsNotFixedByAnEditOfItsCase) {
  Case Whole = caseOf("int f;");
  StoredFinding Earlier{
      must(judgeWith(crashOn("f", "A"))->judge(Whole)).Findings.at(0)};
  Earlier.Original = Whole.text();
  Earlier.Edited = {"reduced.c"};
  Replay R = must(
      replay(*judgeWith(crashOn("f", "A")), {"known", caseOf(""), Earlier}));
  EXPECT_EQ(R.Findings.at(0).State, Status::Known);
}

TEST(Known, WhatHidesItIsReported) {
  for (const Fault &Yesterday : {Fault(loseSubtraction), crashOn("f", "A")}) {
    Replay R = replayOn(Yesterday, crashOn("f", "B"));
    EXPECT_EQ(R.Findings.at(0).State, Status::Known);
    EXPECT_THAT(R.Findings[0].Reason, HasSubstr("another failure hides it"));
    EXPECT_EQ(R.Others.at(0).Site.Pass, "B");
  }
}

TEST(Known, IsNotFixedByACompilerThatRefusesTheFlags) {
  Replay R = replayOn(loseSubtraction, [](const Case &, Compilation &Result) {
    Result = {{.Code = 1, .Stderr = "error: unknown target CPU 'v9'\n"}};
  });
  EXPECT_EQ(R.Findings.at(0).State, Status::Known);
  EXPECT_THAT(R.Findings[0].Reason, HasSubstr("unknown target CPU"));
  EXPECT_TRUE(R.Others.empty());
}

} // namespace bpfhunt
