#include "fuzzers/hits/Confirm.h"
#include "fuzzers/hits/Known.h"
#include "test/unit/triage/FakeCompiler.h"
#include "triage/baseline/BaselineJudge.h"
#include "triage/baseline/OldFailure.h"

namespace bpfhunt {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

static void noFault(const Case &, Compilation &) {}

static Fault swapOperation(uint8_t From, uint8_t To) {
  return miscompile([=](Instruction &I) {
    if (I.isAlu() && I.operation() == From)
      I.Opcode ^= From ^ To;
  });
}

static Fault both(const Fault &One, const Fault &Other) {
  return [=](const Case &C, Compilation &Result) {
    One(C, Result);
    if (Result.succeeded())
      Other(C, Result);
  };
}

/// Clears \p Bytes of the section \p Name, after \p Skipped.
static Fault erase(std::string Name, size_t Skipped, size_t Bytes) {
  return [=](const Case &, Compilation &Result) {
    auto Object = must(BpfObject::parse(Result.Product));
    if (const Section *S = Object->findSection(Name))
      Result.Product.replace(S->Data.data() - Object->bytes().data() + Skipped,
                             Bytes, Bytes, 0);
  };
}

static std::unique_ptr<Judge> against(const Fault &Tested,
                                      const Fault &Baseline = noFault) {
  return compareWith(judgeWith(Tested), judgeWith(Baseline),
                     std::make_unique<FakeCompiler>(Baseline));
}

static const char *const TwoCalls =
    "// CALL: sub(9, 2) == 7\n// CALL: mul(9, 2) == 18\n"
    "long sub(long a, long b) { return a - b; }\n"
    "long mul(long a, long b) { return a * b; }\n";

TEST(Baseline, EqualOutputNeedsNoOracle) {
  Fault Old = swapOperation(bpf::Sub, bpf::Add);
  std::unique_ptr<Judge> J = against(Old, Old);
  Verdict V = must(J->judge(caseOf(TwoCalls)));
  EXPECT_THAT(V.Findings, IsEmpty());
  EXPECT_EQ(V.Against->Kind, Change::Same);
  EXPECT_EQ(J->compiles(), 2U);
}

TEST(Baseline, TellsANewDefectFromAnOldOneOfTheSameSignature) {
  Fault Old = swapOperation(bpf::Sub, bpf::Add);
  std::unique_ptr<Judge> J =
      against(both(Old, swapOperation(bpf::Mul, bpf::Or)), Old);
  Case C = caseOf(TwoCalls);
  Finding F = must(J->judge(C)).Findings.at(0);
  EXPECT_TRUE(F.IsRegression);
  ReducedHit Small = must(reduceHit(*J, {F, C}, {{}, 10}, [](const Hit &) {}));
  EXPECT_THAT(Small.Record.value().Reduced,
              testing::AllOf(HasSubstr("*"), Not(HasSubstr("-b"))));
  EXPECT_THAT(
      must(J->baseline()->judge(caseOf(Small.Record->Reduced))).Findings,
      IsEmpty());
}

TEST(Baseline, SaysWhatIsMendedAndWhatIsShared) {
  Fault Old = swapOperation(bpf::Sub, bpf::Add);
  Verdict V = must(against(noFault, Old)->judge(caseOf(TwoCalls)));
  EXPECT_EQ(V.Against->Mended.size(), 1U);
  V = must(
      against(swapOperation(bpf::Sub, bpf::Or), Old)->judge(caseOf(TwoCalls)));
  EXPECT_THAT(V.Findings, IsEmpty());
  EXPECT_EQ(V.Against->Shared.size(), 1U);
  V = must(against(Old, crashOn("sub", "A"))->judge(caseOf(TwoCalls)));
  EXPECT_THAT(V.Findings, IsEmpty());
}

TEST(Baseline, ALimitThatItDoesNotHaveIsAFinding) {
  Case C = caseOf("// RUN: clang --target=bpfel -mcpu=v3 -O2 -c %s\n"
                  "void f(void) { void g(char *); char a[504]; g(a); }");
  Fault Refuse = [](const Case &C, Compilation &Result) {
    if (!C.Source.empty() && C.options().StackLimit == 512)
      Result = {
          {.Code = 1,
           .Stderr = "error: Looks like the BPF stack limit is exceeded\n"}};
  };
  EXPECT_EQ(must(judgeWith(Refuse)->judge(C)).outcome(), Outcome::Unsupported);
  Finding F = must(against(Refuse)->judge(C)).Findings.at(0);
  EXPECT_EQ(F.Kind, FindingKind::Fatal);
  EXPECT_TRUE(F.IsLoss);
}

TEST(Baseline, ALostRelocationStaysKnownUntilItIsBack) {
  Case C =
      caseOf("struct s { int a, b; } __attribute__((preserve_access_index));\n"
             "int f(struct s *p) { return p->b; }");
  // The length of the relocations is the last field of the header.
  Fault Lose = erase(".BTF.ext", 28, 4);
  EXPECT_THAT(must(judgeWith(Lose)->judge(C)).Findings, IsEmpty());
  StoredFinding Earlier{must(against(Lose)->judge(C)).Findings.at(0)};
  EXPECT_EQ(Earlier.What.Kind, FindingKind::Core);
  KnownCase K{"known", C, Earlier};
  EXPECT_EQ(must(replay(*against(Lose, Lose), K)).Findings.at(0).State,
            Status::Known);
  EXPECT_EQ(must(replay(*against(noFault, Lose), K)).Findings.at(0).State,
            Status::Fixed);
}

TEST(Baseline, ItsCrashInOneFunctionHidesNoNewOneInAnother) {
  Fault Old = crashOn("one", "A");
  std::unique_ptr<Judge> J = against(both(crashOn("two", "B"), Old), Old);
  Case C = caseOf("int one(void) { return 1; }\nint two(void) { return 2; }\n");
  EXPECT_TRUE(
      must(judgeApartFromOldFailure(*J, C)).Findings.at(0).IsRegression);
  EXPECT_THAT(C.Source, Not(HasSubstr("one")));
}

TEST(Baseline, AFailureWithoutAWordIsAFinding) {
  EXPECT_TRUE(must(against(failOn("sub", ""))->judge(caseOf(TwoCalls)))
                  .Findings.at(0)
                  .IsLoss);
}

TEST(Baseline, LuckOnItsPartMakesNoRegression) {
  Fault Crash = crashOn("sub", "A");
  std::unique_ptr<Judge> J = compareWith(judgeWith(Crash), judgeWith(noFault),
                                         std::make_unique<FakeCompiler>(Crash));
  Verdict V = must(J->judge(caseOf(TwoCalls)));
  EXPECT_THAT(V.Findings, IsEmpty());
  EXPECT_EQ(V.Against->Kind, Change::Unsteady);
}

TEST(Baseline, AKnownCaseDoesNotAdoptARegression) {
  Replay R =
      must(replay(*against(crashOn("sub", "A")), {"known", caseOf(TwoCalls)}));
  EXPECT_THAT(R.Findings, IsEmpty());
  EXPECT_TRUE(R.Others.at(0).IsRegression);
}

TEST(Baseline, AFindingIsFixedOnlyWhenAllItsSymptomsAre) {
  Case C = caseOf("int one;"), Other = caseOf("int two;");
  StoredFinding Earlier{
      must(judgeWith(crashOn("one", "A"))->judge(C)).Findings.at(0)};
  Finding Second =
      must(judgeWith(crashOn("two", "B"))->judge(Other)).Findings.at(0);
  Earlier.Symptoms[Second.signature()] = {Second, Language::C, Other.text()};
  StoredFinding Left =
      must(replay(*judgeWith(crashOn("two", "B")), {"known", C, Earlier}))
          .Findings.at(0);
  EXPECT_EQ(Left.State, Status::Known);
  EXPECT_THAT(Left.Reduced, HasSubstr("two"));
  EXPECT_EQ(must(replay(*judgeWith(noFault), {"known", C, Earlier}))
                .Findings.at(0)
                .State,
            Status::Fixed);
}

TEST(Baseline, DropsAHitThatNeedsAnOldDefectOfItsKind) {
  // Both builds lose a complex type, and the tested one then misnames the
  // variable too.
  auto J = against(
      [](const Case &C, Compilation &Result) {
        auto Object = must(BpfObject::parse(Result.Product));
        const Section *Types = Object->findSection(".BTF");
        size_t At = Types ? Types->Data.find("zed") : StringRef::npos;
        if (At != StringRef::npos && StringRef(C.Source).contains("_Complex"))
          Result.Product[Types->Data.data() - Object->bytes().data() + At] =
              'r';
      },
      noFault);
  Case C = caseOf("_Complex int zed;");
  Hit H{must(J->judge(C)).Findings.at(0), C};
  ASSERT_TRUE(H.What.IsBesideOldDefect);
  H.What.IsRegression = false;
  EXPECT_TRUE(must(reduceHit(*J, H, {{}, 10}, [](const Hit &) {})).IsOld);
}

} // namespace bpfhunt
