#include "harness/oracles/load/Complaints.h"
#include "harness/machines/kernel/Guest.h"
#include "harness/machines/kernel/LoadReport.h"
#include "test/unit/Testing.h"

namespace bpfhunt {

using testing::ElementsAre;

TEST(Complaints, HoldNothingOfTheCase) {
  const std::pair<StringRef, StringRef> Samples[] = {
      {"invalid access to map value, value_size=64 off=64 size=1",
       "invalid access to map value"},
      {"invalid access to packet, off=0 size=1, R7(id=0,off=0,r=0)",
       "invalid access to packet"},
      {"R6 bitwise operator |= on pointer prohibited",
       "bitwise operator |= on pointer prohibited"},
      {"R4 invalid zero-sized read: u64=[0,255]", "invalid zero-sized read"},
      {"invalid variable-offset read from stack R3 var_off=(0x0; 0x3fc) "
       "off=-16 size=4",
       "invalid variable-offset read from stack"},
      {"value -2147483648 makes pkt pointer be out of bounds",
       "value N makes pkt pointer be out of bounds"},
      {"R1 is not a scalar", "a register is not a scalar"},
      {"Caller passes invalid args into func#1 ('step')",
       "Caller passes invalid args into func#N"},
      {"Global function step() doesn't return scalar.",
       "Global function F doesn't return scalar."}};
  for (auto [Line, Rule] : Samples)
    EXPECT_EQ(verifierRule(Line), Rule);
  EXPECT_EQ(libbpfRule("map 'hits': can't determine value size for type [7]: "
                       "-22."),
            "map: cannot determine value size for type: N");
}

TEST(LoadReport, TakesTheComplaintThatStoppedTheVerifier) {
  LoadReport Report = readLoadReport(
      {{"rejected 9 3 handle", "log arg#0 expects pointer to ctx",
        "log R2 invalid mem access 'scalar'", "log processed 9 insns",
        "trace ; f(skb); @ a.c:3", "trace 0: (85) call pc+1",
        "trace arg#0 expects pointer to ctx", "trace ; return *p; @ a.c:1",
        "trace 2: (bf) r2 = r3      ; R2_w=scalar()",
        "trace 3: (61) r0 = *(u32 *)(r2 +0)",
        "trace R2 invalid mem access 'scalar'", "accepted 2 3 other"}});
  ASSERT_EQ(Report.Programs.size(), 2U);
  EXPECT_THAT(Report.find("handle")->Complaint,
              ElementsAre("R2 invalid mem access 'scalar'"));
  EXPECT_THAT(Report.find("handle")->LastSteps,
              ElementsAre("; f(skb); @ a.c:3", "0: (85) call pc+1",
                          "; return *p; @ a.c:1", "2: (bf) r2 = r3",
                          "3: (61) r0 = *(u32 *)(r2 +0)"));
  EXPECT_TRUE(Report.find("other")->isAccepted());
  EXPECT_FALSE(Report.isAccepted());
}

} // namespace bpfhunt
