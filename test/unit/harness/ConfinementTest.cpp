#include "harness/toolchain/process/Confinement.h"
#include "test/unit/Testing.h"

#include "llvm/Support/FileSystem.h"

namespace bpfhunt {

/// The flags go straight to the compiler, past the named refusals.
TEST(Confinement, TheCompilerWritesAndRunsNothingElse) {
  if (!canConfine())
    GTEST_SKIP() << "this kernel has no Landlock";
  auto Outside = must(ScratchFolder::create());
  std::string Marker = Outside->file("marker"), Assembler = Outside->file("as");
  must(replaceFile(Assembler, "#!/bin/sh\n: > out\n", /*Executable=*/true));
  const std::vector<std::string> Attempts[] = {
      {"--target=bpfel", "-c", "-Xclang", "-dependency-dot", "-Xclang", Marker},
      {"--target=x86_64-linux-gnu", "-c", "-fno-integrated-as",
       "-B" + Outside->path()}};
  for (const std::vector<std::string> &Flags : Attempts)
    for (Compiler *With :
         {&judgeOn(22).compiler(), &judgeOn(22).stockCompiler()}) {
      EXPECT_FALSE(
          must(With->compile({Language::C, "int x;", {{Tool::Clang, Flags}}}))
              .succeeded());
      EXPECT_FALSE(llvm::sys::fs::exists(Marker));
    }
}

TEST(Confinement, MetadataNamesNoOutputEither) {
  if (!canConfine())
    GTEST_SKIP() << "this kernel has no Landlock";
  auto Outside = must(ScratchFolder::create());
  std::string Marker = Outside->file("marker.gcno");
  Verdict V = verdictOn(
      22,
      "; RUN: opt -passes=insert-gcov-profiling %s\n"
      "!llvm.dbg.cu = !{!0}\n!llvm.gcov = !{!2}\n!llvm.module.flags = !{!3}\n"
      "!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, "
      "emissionKind: FullDebug)\n"
      "!1 = !DIFile(filename: \"a.c\", directory: \"\")\n"
      "!2 = !{!\"" +
          Marker +
          "\", !\"a.gcda\", !0}\n!3 = !{i32 2, !\"Debug Info Version\", i32 "
          "3}\n",
      Language::IR);
  EXPECT_FALSE(llvm::sys::fs::exists(Marker));
  EXPECT_EQ(V.outcome(), Outcome::Invalid);
}

} // namespace bpfhunt
