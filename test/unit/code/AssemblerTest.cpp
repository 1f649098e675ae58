// The reference assembler by itself, and beside LLVM's.

#include "harness/machines/assembler/Layout.h"
#include "test/unit/Testing.h"

using namespace bpfhunt;
using namespace bpfhunt::assembly;

/// The bytes of each statement, or "misfit", between spaces.
static std::string hexOf(StringRef Source, bool LittleEndian = true) {
  std::vector<std::string> All;
  for (Layout Laid = must(layOut(Source)); const Statement &S : Laid.Statements)
    All.push_back(
        S.needsDiagnostic()
            ? "misfit"
            : llvm::toHex(encode(S, std::nullopt, LittleEndian).value(),
                          /*LowerCase=*/true));
  return llvm::join(All, " ");
}

TEST(ReferenceAssembler, EncodesInBothByteOrders) {
  StringRef Source =
      "*(u16 *)(r1 - 2) = r3; w4 s/= 0x10203 # r0 = 1\n.short 258";
  EXPECT_EQ(hexOf(Source), "6b31feff00000000 3404010003020100 0201");
  EXPECT_EQ(hexOf(Source, /*LittleEndian=*/false),
            "6b13fffe00000000 3440000100010203 0102");
}

TEST(ReferenceAssembler, ResolvesWhatIsDefinedLater) {
  EXPECT_EQ(
      hexOf("1: goto 1f\nr0 = K ll\n1: goto 1b\n.set K, . - 1b + 1 << 32"),
      "0500020000000000 18000000080000000000000001000000 0500ffff00000000");
}

TEST(ReferenceAssembler, KnowsTheLimitsOfFields) {
  EXPECT_EQ(hexOf(".byte 255, 256, -128, -129, elsewhere"),
            "ff misfit 80 misfit misfit");
  EXPECT_EQ(hexOf("goto +32767; goto +32768; r1 = -r2"),
            "0500ff7f00000000 misfit misfit");
  EXPECT_THAT(hexOf("goto a\n.zero 32767 * 8\na:"),
              testing::StartsWith("0500ff7f"));
  EXPECT_THAT(hexOf("goto a\n.zero 32768 * 8\na:"),
              testing::StartsWith("misfit"));
}

TEST(ReferenceAssembler, DeclinesWhatItCannotVouchFor) {
  for (StringRef Last : {".macro m", "r0 = 1 / 0", ".set a, 1",
                         ".quad K; .set K, K", "r0 = 1 +", ".weak a; goto a",
                         ".byte 1; exit", ".rept 2", ".long 1,", ".ascii \"\\"})
    EXPECT_THAT(errorOf(layOut(("a: exit\n" + Last).str())),
                testing::StartsWith("line 2: "))
        << Last.str();
  EXPECT_NE(errorOf(layOut(".rept 99999\n.rept 99999\n.endr\n.endr")), "");
}

TEST(ReferenceAssembler, AgreesWithLlvmOnEveryForm) {
  std::string Source;
  for (const Form &F : allForms())
    Source += F.print([](StringRef Placeholder) {
      return Placeholder == "$off" ? "- 9"
             : fieldNamed(Placeholder)
                 ? "5"
                 : Placeholder[1] +
                       std::string(Placeholder[2] == 'd' ? "3" : "7");
    }) + "\n";
  for (const char *Target : {"bpfel", "bpfeb"}) {
    Verdict V = verdictOn(
        22,
        formatv("# RUN: clang --target={0} -c %s\n# ORACLES: assembly\n{1}",
                Target, Source)
            .str(),
        Language::Assembly);
    EXPECT_EQ(V.outcome(), Outcome::Ok) << V.Reason;
    EXPECT_EQ(V.gapFor(FindingKind::Assembly), "");
  }
}
