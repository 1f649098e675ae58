// All of these share one guest, which the last of them kills.

#include "harness/machines/kernel/Guest.h"
#include "generators/Generator.h"
#include "harness/machines/kernel/TestRun.h"
#include "harness/toolchain/Probes.h"
#include "test/unit/Testing.h"
#include "triage/baseline/BaselineJudge.h"
#include "triage/bisect/Rejection.h"

#include "llvm/Support/MemoryBuffer.h"

#include <csignal>
#include <unistd.h>

namespace bpfhunt {

using testing::HasSubstr;

class InGuest : public testing::Test {
protected:
  void SetUp() override {
    if (selectedKernel().empty())
      if (Error E = selectKernel(defaultKernelImage()))
        GTEST_SKIP() << toString(std::move(E));
  }
};

static Case programWith(StringRef Body, bool MustLoad = true) {
  return must(
      parseCase((Twine("// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s\n") +
                 (MustLoad ? "// LOAD: accepted\n" : "") +
                 "#define TC __attribute__((section(\"tc\")))\n"
                 "struct __sk_buff { unsigned len, pkt_type, mark; };\n" +
                 Body)
                    .str(),
                Language::C));
}

static const OracleReport &loadIn(const Verdict &V) {
  return *llvm::find_if(V.Oracles,
                        [](const OracleReport &R) { return R.Name == "load"; });
}

static Verdict againstOn22(unsigned Baseline, const Case &C) {
  return must(
      must(createJudge(judgeOn(22).toolchain(), judgeOn(Baseline).toolchain()))
          ->judge(C));
}

/// From 17 on, the caller relies on the callee's result being 0 or 1.
constexpr StringRef TrustedResult =
    "__attribute__((noinline)) int big(unsigned n) { return n > 99; }\n"
    "__attribute__((section(\"cgroup_skb/ingress\")))\n"
    "int gate(struct __sk_buff *b) { if (big(b->len)) return 0; return 1; }\n";

constexpr StringRef Unsafe =
    "int all[4];\nTC int unsafe(struct __sk_buff *b) { return all[b->len]; }\n";

TEST_F(InGuest, JudgesEachProgramOfAnObject) {
  Verdict V = must(judgeOn(22).judge(programWith(
      (Unsafe + "TC int safe(void) { return 0; }\n" + TrustedResult).str())));
  std::set<std::string> Rejected;
  for (const Finding &F : V.Findings)
    Rejected.insert(F.Places.begin(), F.Places.end());
  EXPECT_THAT(Rejected, testing::ElementsAre("gate", "unsafe"));
}

TEST_F(InGuest, ReportsOnlyWhatTheBaselineLoads) {
  Verdict V = againstOn22(
      16, programWith((Unsafe + TrustedResult).str(), /*MustLoad=*/false));
  ASSERT_EQ(V.Findings.size(), 1U);
  EXPECT_THAT(V.Findings[0].Places, testing::ElementsAre("gate"));
  EXPECT_TRUE(V.Findings[0].IsRegression);
}

TEST_F(InGuest, BlamesAPassOrDoubtsTheVerifier) {
  for (bool IsSafe : {true, false}) {
    Case C = programWith(IsSafe ? TrustedResult : Unsafe);
    Finding F = must(judgeOn(22).judge(C)).Findings.at(0);
    F.Cause = must(blameRejection(judgeOn(22), C, F));
    EXPECT_THAT(F.Cause, HasSubstr(IsSafe ? "after instcombine" : "whichever"));
    EXPECT_EQ(mayBeVerifiersLimit(F, {}), !IsSafe);
    EXPECT_FALSE(mayBeVerifiersLimit(F, {{.Kind = Standing::Good}}));
  }
}

TEST_F(InGuest, DoesNotBlameTheCompilerForWhatTheKernelLacks) {
  for (StringRef Body :
       {"extern int missing(void) __attribute__((section(\".ksyms\")));\n"
        "TC int f(void) { return missing(); }\n",
        "__attribute__((section(\"of/later/kernels\"))) int f(void) { return "
        "0; }\n",
        "TC int f(struct __sk_buff *b) { if (b->len) __builtin_trap(); return "
        "0; }\n"}) {
    Verdict V = must(judgeOn(22).judge(programWith(Body)));
    EXPECT_FALSE(V.find(FindingKind::Load)) << Body.str();
    EXPECT_TRUE(loadIn(V).hasGap()) << Body.str();
  }
}

TEST_F(InGuest, LoadsMostGeneratedPrograms) {
  constexpr unsigned Count = 60;
  Capabilities Supported = must(probeAll(judgeOn(22).compiler()));
  std::vector Families =
      must(selectFamilies(std::string("programs"), Supported));
  unsigned Loaded = 0;
  for (unsigned Number = 0; Number < Count; ++Number) {
    Drawn Draw = drawCase(Families, /*Seed=*/1, Number);
    Case C = must(Draw.From->Generate(Draw.Source, Supported)).Input;
    Verdict V = must(
        judgeOn(22).judge(C, {.CpuSeconds = 2, .Only = FindingKind::Load}));
    Loaded += loadIn(V).result() == "passed";
  }
  EXPECT_GE(Loaded, Count * 3 / 4);
}

TEST_F(InGuest, TellsARunFromThatOfOtherCode) {
  auto CaseOf = [](StringRef Effect) {
    return programWith(("int seen;\nTC int f(struct __sk_buff *b) { " + Effect +
                        "; return 2; }\n")
                           .str());
  };
  Case Right = CaseOf("seen = b->len; b->mark += 3");
  Artifacts Made(Right, judgeOn(22).compiler());
  const VerifiedProgram &P = Made.loaded(HangSeconds).Programs.at(0);
  RunState Start = *startOfRun(P.Type, /*Seed=*/1);
  RunState Kernel =
      *must(runInGuest(*Made.object(), P.Name, Start, HangSeconds));
  auto Difference = [&](const Case &C) {
    return firstDifference(
        P.Type, Kernel,
        must(runInInterpreter(*Made.variant(C).object(), P, {}, Start)));
  };
  EXPECT_EQ(Difference(Right), "");
  EXPECT_THAT(Difference(CaseOf("seen = b->len + 1; b->mark += 3")),
              HasSubstr(".bss"));
  EXPECT_THAT(Difference(CaseOf("seen = b->len; b->mark += 4")),
              HasSubstr("the context"));
  EXPECT_THAT(Difference(CaseOf("return 1")), HasSubstr("gets 0x1"));
}

TEST_F(InGuest, FlagsAJumpInTheVerifiersWork) {
  // The verifier walks each pass of a loop.
  Verdict V = againstOn22(
      19, programWith("TC int f(void) { for (volatile long i = 0; i < "
                      "(__clang_major__ > 19 ? 200 : 2); ++i); return 0; }\n"
                      "TC int g(void) { return 0; }\n"));
  ASSERT_EQ(V.Against->Costs.size(), 2U);
  EXPECT_TRUE(V.Against->Costs[0].isJump());
  EXPECT_FALSE(V.Against->Costs[1].isJump());
  EXPECT_TRUE(V.Findings.empty());
}

static void killEmulator() {
  auto ReadProc = [](const Twine &Path) {
    return (*llvm::MemoryBuffer::getFileAsStream("/proc/" + Path))
        ->getBuffer()
        .str();
  };
  std::string Children = ReadProc("self/task/" + Twine(gettid()) + "/children");
  for (StringRef Word : llvm::split(Children, ' '))
    if (pid_t Child; llvm::to_integer(Word, Child) &&
                     ReadProc(Word + "/comm").starts_with("qemu"))
      kill(Child, SIGKILL);
}

TEST_F(InGuest, GoesOnAfterALoadThatIsTooLongAndAfterDying) {
  auto Load = [](const Twine &Body) {
    return loadIn(must(judgeOn(22).judge(
        programWith(("TC int f(void) { " + Body + " }\n").str()),
        {.CpuSeconds = 1, .Only = FindingKind::Load})));
  };
  EXPECT_THAT(Load("for (volatile long i = 0; i < 1L << 40; ++i); return 0;")
                  .Skipped.value_or(Skip())
                  .Reason,
              HasSubstr("out of time"));
  EXPECT_EQ(Load("return 1;").result(), "passed");
  killEmulator();
  EXPECT_THAT(Load("return 2;").Skipped.value_or(Skip()).Reason,
              HasSubstr("the kernel stopped"));
  EXPECT_EQ(Load("return 2;").result(), "passed");
}

} // namespace bpfhunt
