#include "harness/support/Diff.h"
#include "test/unit/Testing.h"

namespace bpfhunt {

using Lines = std::vector<std::string>;

TEST(Diff, ShowsChangesWithTheirContext) {
  Lines Before{"a", "b", "c", "d", "e", "f"},
      After{"x", "b", "c", "d", "e", "f", "y"};
  EXPECT_EQ(diffOf(Before, After, 1),
            (Lines{"-a", "+x", " b", " ...", " f", "+y"}));
  EXPECT_EQ(diffOf(Before, Before, 1), Lines());
  EXPECT_EQ(diffOf({}, Lines{"a"}, 1), Lines{"+a"});
}

} // namespace bpfhunt
