// Breakpoints tell what a stock compiler ran, and change nothing that it does.

#include "fuzzers/coverage/Feedback.h"
#include "test/unit/Testing.h"

using namespace bpfhunt;

namespace {

Case caseOf(StringRef Source) {
  return {Language::C, Source.str(),
          must(parsePipeline("clang --target=bpfel -O2 -c %s"))};
}

class ObservedRelease : public testing::TestWithParam<const char *> {};

TEST_P(ObservedRelease, ShowsEachBlockUntilItHasBeenSeenEnough) {
  Expected<Toolchain> T = findToolchain(GetParam());
  if (!T)
    GTEST_SKIP() << toString(T.takeError());
  BlockTable Blocks = must(locateBlocks(*T));
  std::unique_ptr<Feedback> Seen = must(Feedback::create(Blocks));
  std::unique_ptr<Compiler> Observed = must(Seen->createCompiler(*T));
  auto BackendBlocksOf = [&](const Case &C, uint8_t Weight) {
    Seen->start();
    EXPECT_EQ(must(Observed->compile(C)).Product,
              must(judgeOn(T->Release).compiler().compile(C)).Product);
    return llvm::count_if(Seen->stop(Weight), [&](Signal S) {
      return S < CodeCounters && !Blocks.IsGeneric[S];
    });
  };

  Case Plain = caseOf("int f(int a) { return a + 1; }");
  Case Atomic = caseOf("void f(long *p) { __sync_fetch_and_add(p, 1); }");
  auto First = BackendBlocksOf(Plain, 1);
  EXPECT_GT(First, 300);
  // Neither a compile that is not observed nor a crash uses any up.
  must(Observed->compile(Atomic));
  EXPECT_FALSE(must(Observed->compile(caseOf("#pragma clang __debug crash\n")))
                   .succeeded());
  EXPECT_GT(BackendBlocksOf(Plain, Feedback::Sightings), First * 9 / 10);
  EXPECT_LT(BackendBlocksOf(Plain, 1), First / 20);
  EXPECT_GT(BackendBlocksOf(Atomic, 1), 10);
}

// Debian's libraries are stripped, and conda-forge's are not.
INSTANTIATE_TEST_SUITE_P(Builds, ObservedRelease,
                         testing::Values("14", "22", "23", "builtin"));

TEST(LocateBlocks, FindsWhatTheStaticLibrariesName) {
  Expected<Toolchain> T = findToolchain("builtin");
  if (!T)
    GTEST_SKIP() << toString(T.takeError());
  std::vector<uint32_t> Named = must(readBlockTable(*T)).Addresses,
                        Located = must(locateBlocks(*T)).Addresses, Missed;
  ASSERT_GT(Named.size(), 10000U);
  std::ranges::set_difference(Named, Located, std::back_inserter(Missed));
  EXPECT_LT(Missed.size(), Named.size() / 100);
}

} // namespace
