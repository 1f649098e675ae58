#include "fuzzers/hits/NeededFeatures.h"
#include "test/unit/Testing.h"

namespace bpfhunt {

static Hit hitWith(std::vector<StringRef> Features, size_t FamilyIndex = 0) {
  return {.From = allFamilies()[FamilyIndex], .Features = std::move(Features)};
}

TEST(NeededFeatures, ExplainOnlyAHitThatHasWhatAllOfADefectsHitsHad) {
  NeededFeatures Needs;
  EXPECT_FALSE(Needs.explains("wrong", hitWith({"atomics", "loops"})));
  Needs.learn("wrong", hitWith({"atomics", "loops"}), "fetch");
  EXPECT_FALSE(Needs.explains("wrong", hitWith({"atomics", "calls"})));
  Needs.learn("wrong", hitWith({"atomics", "calls"}), "fetch");

  EXPECT_TRUE(Needs.explains("wrong", hitWith({"switches", "atomics"})));
  EXPECT_FALSE(Needs.explains("wrong", hitWith({"loops", "calls"})));
  EXPECT_FALSE(Needs.explains("trap", hitWith({"atomics"})));
  EXPECT_FALSE(Needs.explains("wrong", hitWith({"atomics"}, 1)));
}

} // namespace bpfhunt
