#include "harness/case/FlagPolicy.h"
#include "test/unit/Testing.h"

namespace bpfhunt {

using testing::HasSubstr;

TEST(Directives, AreReadAsPeopleTypeThem) {
  for (StringRef Text :
       {"/* CALL: f(0) == 2 */", "/**\n * Text.\n * CALL: f(0) == 2\n */",
        "/** CALL: f(0) == 2 */", "// call: f(0) == 2", "// Call : f(0) == 2",
        "//\xc2\xa0"
        "CALL:\xc2\xa0"
        "f(0)\xc2\xa0== 2",
        "int x; // CALL: f(0) == 2", "int x; /* CALL: f(0) == 2 */ int y;",
        "// CALL: f(0); == 2", "// CALL: f(0) == 2; /* two */",
        "// CALL: f(0) \\\n//   == 2", "// CALL: f(0) \\\n// CALL: == 2",
        "// CALL: f(0) \\\n == 2", "/* CALL: f( \\\n * 0) == 2\n */",
        "//! CALL f(0) == 2", "// CALL: f(0)\n//   == 2",
        "// CALL: f(0); // == 2", "// - CALL\uff1a f(0) == 2",
        "// @\u200bcall: f(0) == 2"}) {
    Case C = must(
        parseCase(Text.str() + "\nint f(int a) { return 2; }\n", Language::C));
    ASSERT_EQ(C.Calls.size(), 1U) << Text.str();
    EXPECT_EQ(printCall(C.Calls[0]), "f(0) == 2");
    // It is written once, and what is left still compiles.
    EXPECT_EQ(must(parseCase(C.text(), Language::C)).Calls.size(), 1U)
        << C.text();
    EXPECT_EQ(verdictOn(22, C.text()).outcome(), Outcome::Ok) << C.text();
  }
}

TEST(Directives, ProseAndStringsAreNone) {
  for (StringRef Text :
       {"// Run: sudo ./tool", "/* call: the helper, then return */",
        "// Call: lookup(map, key)", "char *s = \"// CALL: f(0) == 2\";",
        "// To CALL: f(0) == 2", "/* RUN: as root */ int x;"}) {
    Case C = must(parseCase(Text, Language::C));
    EXPECT_TRUE(C.Calls.empty()) << Text.str();
    EXPECT_EQ(C.body(), Text.str() + "\n");
  }
}

TEST(Directives, WhatCannotBeReadIsNamed) {
  for (StringRef Text :
       {"\n/* x */ /* CALL: f(zero) == 2 */", "\n// call: f(0) == two",
        "\n// call: f(0) -> 2", "\n// CALL: f(0) == 1; f(1) == 7",
        "\n// CALL: f(0) \\", "\n/*\t* run: clang -fplugin=x.so %s */"})
    EXPECT_THAT(errorOf(parseCase(Text, Language::C)), HasSubstr("line 2"))
        << Text.str();
}

static std::vector<std::string> pipelinesOf(StringRef Text) {
  std::vector<std::string> Lines;
  ParsedCases Parsed = must(parseCases(Text, Language::C));
  for (const Case &C : Parsed.Cases)
    Lines.push_back(printPipeline(C.Pipeline));
  llvm::append_range(Lines, Parsed.Unfollowed);
  return Lines;
}

TEST(RunLines, FollowLitsSyntax) {
  using testing::ElementsAre;
  EXPECT_THAT(
      pipelinesOf(
          "// RUN: clang %if a %{ -O1 %if b %{ -g %} %} %else %{ -O3 %} %s"),
      ElementsAre("clang --target=bpfel -O1 -g -c %s",
                  "clang --target=bpfel -O3 -c %s"));
  EXPECT_THAT(pipelinesOf("// RUN: cp %/s %T/a.cpp && cd %T\n// RUN: clang "
                          "./a.cpp -o %/t.o >> log"),
              ElementsAre("clang --target=bpfel -c -x c++ %s"));
  EXPECT_THAT(
      pipelinesOf("// RUN: clang -O1 \\\n//   -g %s\n// RUN: sed s/a/b/ %s > "
                  "%t.c\n// RUN: clang %t.c\n"
                  "// RUN: bash -c 'llc %s'\n// RUN: FileCheck %s < %t"),
      ElementsAre("clang --target=bpfel -O1 -g -c %s", HasSubstr("line 4"),
                  HasSubstr("line 5")));
}

TEST(RunLines, EachPartHasItsOwnCallsAndSeesTheHeaders) {
  std::vector<Case> Cases =
      must(parseCases(
               "// RUN: split-file %s %t && cd %t\n"
               "// RUN: clang -O2 -Iinclude a.c\n// RUN: clang -O2 %t/b.c\n"
               "//--- include/two.h\n#define TWO 2\n//--- three.h\n#define "
               "THREE 3\n"
               "//--- a.c\n// CALL: a() == 2\n#include <two.h>\nint a(void) { "
               "return TWO; }\n"
               "//--- b.c\n// CALL: b() == 3\n#include \"three.h\"\nint "
               "b(void) { return THREE; }\n",
               Language::C))
          .Cases;
  ASSERT_EQ(Cases.size(), 2U);
  for (const Case &C : Cases) {
    EXPECT_EQ(C.Calls.size(), 1U);
    Verdict V = must(judgeOn(22).judge(C));
    EXPECT_EQ(V.gapFor(FindingKind::WrongCode), "");
    EXPECT_EQ(V.outcome(), Outcome::Ok);
  }
}

TEST(AllowList, LetsNoWordPassForAValue) {
  for (StringRef Flags :
       {"-Xclang -dependency-dot -L -I -Xclang /tmp/x",
        "-Xclang -I -Xclang a -Xclang /tmp/x", "-ftest-coverage",
        "-mllvm -info-output-file=x", "-Wl,-x", "other.c"})
    EXPECT_THAT(toString(checkAllowList({Tool::Clang, splitWords(Flags)})),
                HasSubstr("cannot be confined"))
        << Flags.str();
  EXPECT_EQ(toString(checkAllowList(
                {Tool::Clang,
                 splitWords("-target bpf -O2 -g -I /usr/include -DA=b/c -Wall "
                            "-fdebug-prefix-map=/a=/b -Xclang -target-feature "
                            "-Xclang +alu32")})),
            "");
}

} // namespace bpfhunt
