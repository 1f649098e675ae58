#include "test/unit/Testing.h"

namespace bpfhunt {

/// \p Text before a function that has to be read whatever comes before it.
static std::unique_ptr<ir::Program> read(const Twine &Text) {
  auto Program = ir::readProgram(
      (Text + "\ndefine i8 @last(i16 signext %a) {\n  ret i8 0\n}\n").str(),
      false);
  EXPECT_TRUE(Program && Program->Types.count("last")) << Text.str();
  return Program;
}

TEST(Dialect, ConstantsAndKeywordsOfOtherReleasesLoseNothing) {
  for (StringRef Text :
       {"@a = global i64 zext (i32 4 to i64)",
        "@a = global i1 icmp eq (ptr @a, ptr null)",
        "@a = global ptr getelementptr ({[2 x ptr]}, ptr @a, i32 0, inrange "
        "i32 0, i32 1)",
        "@a = global [3 x float] [float 1.000000e-01, float f0x3DCCCCCD, float "
        "3.300000e+31]",
        "@a = global {double, double} {double +inf, double -nan(0x1)}",
        "declare void @f(ptr later_attribute(3) noundef, i8 later)",
        "attributes #0 = { nounwind later(a: b) }",
        "define i8 @f(i8 %a) {\n  %b = add later nsw i8 %a, 1\n  ret i8 %b\n}",
        "!a = !{!0}\n!0 = !DIBasicType(later: 3, name: \"int\", latest: "
        "!{!0})"})
    if (auto Program = read(Text)) {
      EXPECT_TRUE(Program->Lost.Bodies.empty()) << Text.str();
      EXPECT_FALSE(Program->Lost.Declarations) << Text.str();
    }
}

TEST(Dialect, ManyLiteralsTakeFewParses) {
  std::string Text;
  for (int I = 0; I < 5000; ++I)
    Text += formatv("@a{0} = global float {0}.1\n", I);
  EXPECT_TRUE(read(Text));
}

TEST(Dialect, AnUnknownInstructionCostsOnlyItsFunction) {
  auto Program =
      read("define i8 @f(i8 %a) {\n  %b = later i8 %a\n  ret i8 %b\n}");
  ASSERT_TRUE(Program);
  EXPECT_THAT(Program->Lost.Bodies, testing::ElementsAre("f"));
  EXPECT_FALSE(Program->find("f")->Understood);
  EXPECT_TRUE(Program->find("last")->Understood);
  EXPECT_EQ(Program->Types.at("f").Parameters.size(), 1U);
}

TEST(Dialect, AnUnknownValueInDebugInfoIsALoss) {
  auto Program = read(
      "!a = !{!0}\n!0 = !DIBasicType(name: \"x\", encoding: DW_ATE_later)");
  ASSERT_TRUE(Program);
  EXPECT_TRUE(Program->Lost.Declarations);
}

} // namespace bpfhunt
