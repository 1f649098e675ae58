#include "test/unit/Testing.h"
#include "triage/export/Checks.h"
#include "triage/export/Drafts.h"
#include "triage/export/Patterns.h"
#include "triage/export/Tidy.h"

#include "harness/readers/listing/Listing.h"

namespace bpfhunt {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

TEST(Export, ANameStaysText) {
  for (StringRef Name : {"a[[b]]", "{{.*}}", "x RUN: y", "CHECK-NOT: z"}) {
    std::string Pattern = literalPattern(Name);
    EXPECT_THAT(Pattern, Not(HasSubstr("RUN:")));
    EXPECT_TRUE(satisfies("CHECK: " + Pattern, Name)) << Pattern;
    EXPECT_FALSE(satisfies("CHECK: " + Pattern, "something else")) << Pattern;
  }
}

TEST(Export, ChecksAskForWhatTheWrongCodeLacks) {
  std::string Right = "f:\n r2 = r1\n r2 s>>= 3\n r0 = r2\n exit\n";
  std::optional<TestDraft> D = tellApart(
      View::Assembly, Right, "f:\n r3 = r1\n r3 >>= 3\n r0 = r3\n exit\n");
  ASSERT_TRUE(D);
  EXPECT_THAT(D->Checks,
              ElementsAre("CHECK-LABEL: f:", "CHECK: r{{[0-9]}} s>>= 3"));
  EXPECT_FALSE(tellApart(View::Assembly, Right, Right));
}

TEST(Export, ChecksNameRegistersOnlyIfThoseAreWrong) {
  std::string Right = "f:\n r0 = r1\n exit\n";
  std::optional<TestDraft> D =
      tellApart(View::Assembly, Right, "f:\n r0 = r2\n exit\n");
  ASSERT_TRUE(D);
  EXPECT_THAT(D->Checks, ElementsAre("CHECK-LABEL: f:", "CHECK: r0 = r1"));
}

/// The checks come from the faulty compiler alone, and a fixed one passes them.
TEST(Export, ChecksOnTypesHoldOnceTheDefectIsFixed) {
  for (StringRef Name : {"wrapped-map-value-fwd.c", "atomic-member-void.c"}) {
    Case C = must(parseCase(must(readFile(sourcePath("corpus/known/" + Name))),
                            Language::C));
    Artifacts Bad(C, judgeOn(19).compiler()), Good(C, judgeOn(22).compiler());
    Verdict V = must(runOracles(Bad));
    ASSERT_TRUE(V.find(FindingKind::Btf)) << Name.str();
    std::vector<TestDraft> All = draftsForTypes(Bad, *V.find(FindingKind::Btf));
    ASSERT_FALSE(All.empty()) << Name.str();
    EXPECT_FALSE(satisfies(All.back().Checks, listBtfTypes(*Bad.btf())));
    for (const TestDraft &D : All)
      EXPECT_TRUE(satisfies(D.Checks, listBtfTypes(*Good.btf())))
          << llvm::join(D.Checks, "\n");
  }
}

TEST(Export, TidyingKeepsWhatTheDefectNeeds) {
  Case C{Language::IR, R"(
define dso_local i32 @f(ptr noundef captures(none) %p) #0 {
  %v = load i32, ptr %p, align 4, !tbaa !0
  ret i32 %v
}
attributes #0 = { noinline optnone memory(argmem: read) "target-cpu"="v3" }
!0 = !{!"int"}
)"};
  EXPECT_EQ(tidy(C,
                 [](const Case &Less) {
                   return StringRef(Less.Source).contains("optnone");
                 })
                .Source,
            R"(define i32 @f(ptr %p) #0 {
  %v = load i32, ptr %p, align 4
  ret i32 %v
}
attributes #0 = { noinline optnone }
)");
}

TEST(Export, TiesRegistersToTheirSources) {
  std::optional<TestDraft> D =
      tellApart(View::Assembly,
                {"f:\nr3 = *(u64 *)(r1 + 8)\nr4 = r3\nr4 += 1\nif r4 > r2 goto "
                 "L\nexit\n"},
                "f:\nr3 = *(u64 *)(r1 + 8)\nexit\n");
  ASSERT_TRUE(D);
  EXPECT_TRUE(satisfies(
      D->Checks,
      "f:\nr5 = *(u64 *)(r1 + 8)\nr0 = r5\nr0 += 1\nif r0 > r2 goto L\n"));
  EXPECT_FALSE(satisfies(
      D->Checks,
      "f:\nr5 = *(u64 *)(r1 + 8)\nr0 = r5\nr6 += 1\nif r7 > r2 goto L\n"));
}

} // namespace bpfhunt
