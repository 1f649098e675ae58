#include "triage/blame/Marks.h"
#include "harness/readers/listing/Listing.h"
#include "harness/support/Text.h"
#include "test/unit/Testing.h"

namespace bpfhunt {

using testing::ElementsAre;
using testing::HasSubstr;

static std::vector<std::string> markedLinesOf(StringRef Name) {
  Case C = must(parseCase(
      must(readFile(sourcePath("corpus/found/wrong-code-" + Name + ".c"))),
      Language::C));
  Artifacts Made(C, judgeOn(22).compiler());
  // A stored finding has no more than this.
  std::string Listing = must(listMarkedCode(Made, {FindingKind::WrongCode}));
  std::vector<std::string> Marked;
  for (StringRef Line : splitLines(Listing))
    if (Line.contains(FaultMark))
      Marked.push_back(Line.str());
  return Marked;
}

TEST(Marks, APatchSaysWhatShouldBeThere) {
  EXPECT_THAT(markedLinesOf("relaxed-atomic-fetch"),
              ElementsAre(AllOf(HasSubstr("lock "),
                                HasSubstr("to `w0 = atomic_fetch_or("))));
}

TEST(Marks, ATrapIsMarkedWhereItHappens) {
  EXPECT_THAT(markedLinesOf("frame-offset-wraps"),
              ElementsAre(HasSubstr("(r10 + 31980)")));
}

TEST(Marks, AClobberedRegisterHasItsCallAndItsRead) {
  EXPECT_THAT(markedLinesOf("fastcall-before-far-branch"),
              ElementsAre(HasSubstr("clobbers r1"), HasSubstr("reads r1")));
}

TEST(Marks, AWrongConstantIsMarkedWhereItIsSet) {
  EXPECT_THAT(markedLinesOf("constant-load-loses-sign"),
              ElementsAre(HasSubstr("w0 = 65534")));
}

} // namespace bpfhunt
