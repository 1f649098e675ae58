#include "harness/judge/SelfTest.h"
#include "harness/toolchain/Probes.h"
#include "test/unit/Testing.h"

namespace bpfhunt {

using testing::HasSubstr;

TEST(Judge, PassesItsSelfTest) {
  for (unsigned Release : {14, 19, 22})
    EXPECT_EQ(toString(selfTest(judgeOn(Release))), "") << Release;
}

TEST(Judge, ProbesTellReleasesApart) {
  EXPECT_FALSE(must(probe(judgeOn(14).compiler(), Capability::CpuV4)));
  EXPECT_TRUE(must(probe(judgeOn(19).compiler(), Capability::CpuV4)));
  EXPECT_FALSE(must(probe(judgeOn(19).compiler(), Capability::Gotox)));
  Capabilities Of22 = Capabilities::all();
  Of22.set(Capability::StackArguments, false);
  Of22.set(Capability::TwoWordResults, false);
  EXPECT_EQ(namesOf(must(probeAll(judgeOn(22).toolchain()))), namesOf(Of22));
}

TEST(Judge, ForkServerGivesTheStockObject) {
  Case C = must(
      parseCase("// RUN: clang -O2 -mcpu=v3\nint f(int x) { return x * 3; }",
                Language::C));
  std::unique_ptr<Compiler> Stock =
      must(createStockCompiler(judgeOn(22).toolchain()));
  std::string Object = must(Stock->compile(C)).Product;
  ASSERT_FALSE(Object.empty());
  for (int Again = 0; Again < 2; ++Again)
    EXPECT_EQ(must(judgeOn(22).compiler().compile(C)).Product, Object);
}

TEST(Judge, InvalidInputIsNoFinding) {
  for (StringRef Text :
       {"int f( {", "void f(void) { asm(\"nonsense\"); }",
        "void f(void) { asm(\"goto .Lnowhere\"); }",
        "void f(void) { asm(\"a:\"); asm(\"a:\"); }", "#include \"absent.h\"",
        "// RUN: clang -std=c1\nint x;"})
    EXPECT_EQ(verdictOn(22, Text).outcome(), Outcome::Invalid) << Text.str();
}

TEST(Judge, BrokenIRIsNoFinding) {
  StringRef Broken = "define i32 @f() {\n %a = add i32 %b, 1\n %b = add i32 "
                     "%a, 1\n ret i32 %a\n}\n";
  for (StringRef Run : {"", "; RUN: llc -mtriple=bpfel -filetype=obj\n"})
    for (unsigned Release : {14, 22})
      EXPECT_EQ(
          verdictOn(Release, (Run + Broken).str(), Language::IR).outcome(),
          Outcome::Invalid)
          << Release << Run.str();
}

TEST(Judge, CannotSelectDependsOnTheNode) {
  EXPECT_EQ(
      verdictOn(14, "int f(long x) { return __builtin_ctzl(x); }").outcome(),
      Outcome::Finding);
  EXPECT_EQ(
      verdictOn(14, "long f(long *p) { return __atomic_fetch_nand(p, 1, 5); }")
          .outcome(),
      Outcome::Unsupported);
}

TEST(Judge, MemoryBlowUp) {
  // Each macro doubles the tokens that the preprocessor must hold.
  std::string Text = "#define A(x) x x\n#define B(x) A(A(A(A(x))))\n#define "
                     "C(x) B(B(B(B(x))))\nC(C(;))\n";
  Compilation Result = must(judgeOn(22).compiler().compile(
      must(parseCase(Text, Language::C)), {.MemoryBytes = 128 << 20}));
  EXPECT_EQ(Result.Process.End, Ending::OutOfMemory);
  EXPECT_FALSE(Result.Stacks.empty());
}

TEST(Judge, OverflowOnAStrippedBuildIsNamedAndConfirmed) {
  Case C = must(
      parseCase(must(readFile(sourcePath("corpus/known/long-comma-chain.c"))),
                Language::C));
  Verdict V = must(judgeOn(22).judge(C));
  ASSERT_EQ(V.Findings.size(), 1U);
  EXPECT_THAT(V.Findings[0].signature(),
              HasSubstr("stack overflow through clang::"));
  EXPECT_TRUE(findAgain(must(judgeOn(22).judgeStock(C)), V.Findings[0]));
}

TEST(Judge, RunningOffAFunctionIsNamedByThatFunction) {
  Verdict V =
      verdictOn(22, must(readFile(sourcePath("corpus/known/cxx-class.c"))));
  ASSERT_EQ(V.Findings.size(), 1U);
  EXPECT_THAT(V.Findings[0].signature(),
              HasSubstr("BTFDebug::visitCompositeType"));
}

} // namespace bpfhunt
