#include "triage/Identity.h"
#include "fuzzers/store/FindingJson.h"
#include "test/unit/triage/FakeCompiler.h"

namespace bpfhunt {

static Finding crashIn(StringRef Pass) {
  return must(judgeWith(crashOn("f", Pass))->judge(caseOf("void f(void) {}")))
      .Findings.at(0);
}

TEST(Identity, ACrashKeepsItsPassFromBuildToBuild) {
  Finding Here = crashIn("BPF Assembly Printer"), There = Here;
  There.Site.Frames = "libLLVM.so+0x10";
  EXPECT_TRUE(isSameDefect(Here, There, Shared::Case));
  EXPECT_FALSE(isSameDefect(Here, There, Shared::Build));
  EXPECT_FALSE(
      isSameDefect(Here, crashIn("Greedy Register Allocator"), Shared::Case));
  There.Site.OverflowsStack = true;
  EXPECT_FALSE(isSameDefect(Here, There, Shared::Case));
}

TEST(Identity, OtherFindingsGoByTheirRule) {
  using enum FindingKind;
  EXPECT_FALSE(isSameDefect({Btf, "one"}, {Btf, "two"}, Shared::Case));
  EXPECT_FALSE(isSameDefect({Btf, "one"}, {Core, "one"}, Shared::Case));
  EXPECT_TRUE(isSameDefect({WrongCode, "a trap"}, {WrongCode, "a value"},
                           Shared::Case));
  EXPECT_TRUE(isSameDefect({Crash, "a", "", "cause"},
                           {Verifier, "b", "", "cause"}, Shared::Build));
}

TEST(Identity, AFindingStoredWithoutEvidenceGetsItBack) {
  using enum FindingKind;
  for (const Finding &F :
       {Finding{Crash, "crash", "", "", {"BPF Assembly Printer", "a from b"}},
        Finding{Crash, "stack overflow", "", "", {"", "a and b", "", true}},
        Finding{Verifier,
                "Bad register",
                "",
                "",
                {"Instruction Selection", "", "ST"}},
        Finding{Btf, "a record at rest after all"}}) {
    llvm::json::Object Keys = keysOf(F);
    Keys.erase("evidence");
    Finding Read;
    llvm::json::Path::Root Root;
    ASSERT_TRUE(fromJSON(std::move(Keys), Read, Root));
    EXPECT_EQ(toJSON(Read), toJSON(F)) << F.signature();
  }
}

} // namespace bpfhunt
