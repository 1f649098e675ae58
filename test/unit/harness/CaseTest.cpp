#include "harness/case/Case.h"
#include "generators/choices/Choices.h"
#include "harness/toolchain/process/Process.h"
#include "test/unit/Testing.h"

namespace bpfhunt {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Case, ReadsDirectives) {
  Case C = must(
      parseCase("// RUN: clang --target=bpfeb -O1 -c %s -o /dev/null\n"
                "// CALL: f(bytes:01ff, -1) == 0x9\n// CALL: g()\nint x;\n",
                Language::C));
  EXPECT_THAT(C.Pipeline[0].Flags, ElementsAre("--target=bpfeb", "-O1", "-c"));
  ASSERT_EQ(C.Calls.size(), 2U);
  EXPECT_EQ(C.Calls[0].Arguments[0].Memory, "\x01\xff");
  EXPECT_EQ(C.Calls[0].Arguments[1].Value, UINT64_MAX);
  EXPECT_EQ(C.Calls[0].Result, 9U);
  EXPECT_FALSE(C.Calls[1].Result);
  EXPECT_EQ(C.body(), "int x;\n");
}

TEST(Case, TextReadsBackTheSame) {
  Case C = must(parseCase(
      "; RUN: opt -O2 %s | llc -mcpu=v3\n; CALL: f(arena:00, 4096) == -2\n",
      Language::IR));
  Case Again = must(parseCase(C.text(), Language::IR));
  EXPECT_EQ(Again.Pipeline, C.Pipeline);
  EXPECT_EQ(Again.Calls, C.Calls);
  EXPECT_EQ(Again.text(), C.text());
}

TEST(Case, DefaultFlags) {
  EXPECT_THAT(must(parseCase("int x;", Language::C)).Pipeline[0].Flags,
              ElementsAre("--target=bpfel", "-O2", "-g", "-c"));
}

TEST(Case, NamesTheLineAtFault) {
  for (StringRef Bad : {"CALL: f(", "CALL: f(1) = 2", "CALL: f(bytes:123)",
                        "CALL: f(1,2,3,4,5,6,7,8,9,10,11,12,13)",
                        "CALL: f(0x10000000000000000)", "RUN: rm -rf %s"})
    EXPECT_THAT(errorOf(parseCase(("\n// " + Bad).str(), Language::C)),
                HasSubstr("line 2: "))
        << Bad.str();
}

TEST(Case, RefusesFlagsThatReachOutside) {
  const std::pair<StringRef, StringRef> Lines[] = {
      {"clang -fplugin=a.so", "-fplugin=a.so"},
      {"clang -Xclang -load -Xclang a.so", "-load"},
      {"clang -Wp,-load,a.so", "-load"},
      {"clang -Xclang=-load", "-load"},
      {"llc --load-pass-plugin=a.so", "--load-pass-plugin"},
      {"clang -B.", "-B."},
      {"clang @flags", "@flags"},
      {"clang -Xclang -split-dwarf-output -Xclang ../dwo", "../dwo"},
      {"llc -stats-file=/tmp/stats", "/tmp/stats"}};
  for (const auto &[Line, Named] : Lines)
    EXPECT_THAT(errorOf(parsePipeline(Line)),
                testing::AllOf(HasSubstr(Named.str()), HasSubstr("refused")));
  EXPECT_EQ(errorOf(parsePipeline("clang -I /usr/include -I/opt -DA=1/2")), "");
}

TEST(Case, QuotedWordsSurviveAShell) {
  Choices Source = Choices::fromSeed(1);
  std::vector<std::string> Words(200);
  std::string Wanted;
  for (std::string &Word : Words) {
    for (uint64_t Length = Source.between(1, 6); Length; --Length)
      Word += Source.pick(StringRef("a '\"\\$`;|*#~()"));
    Wanted += Word + "\n";
  }
  EXPECT_EQ(splitWords(joinWords(Words)), Words);
  EXPECT_EQ(must(runProcess(
                     {{"/bin/sh", "-c", "printf '%s\\n' " + joinWords(Words)}}))
                .Stdout,
            Wanted);
}

} // namespace bpfhunt
