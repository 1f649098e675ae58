#include "test/unit/Testing.h"

namespace bpfhunt {

static CompileOptions optionsOf(StringRef Line) {
  return CompileOptions(must(parsePipeline(Line)));
}

TEST(CompileOptions, EverySpellingOfAFlagReadsAlike) {
  for (StringRef Line :
       {"clang --target=bpfeb -mcpu=v4 -O1 -Xclang -target-feature -Xclang "
        "-alu32",
        "clang -target bpf -mbig-endian -O3 -O1 -Xclang -target-cpu -Xclang v4 "
        "-Xclang -target-feature -Xclang -alu32",
        "clang -cc1 -triple bpfeb -target-cpu v4 -target-feature -alu32 -O1 "
        "-emit-obj",
        "llc --mtriple bpfeb --mcpu v4 -mattr=+dwarfris,-alu32 -O=1 -filetype "
        "obj",
        "opt -O3 | llc -march=bpfeb -mcpu=v4 -mattr=-alu32 -O1 "
        "-filetype=obj"}) {
    CompileOptions Options = optionsOf(Line);
    EXPECT_TRUE(Options.IsBigEndian) << Line.str();
    EXPECT_EQ(Options.Cpu, 4U) << Line.str();
    EXPECT_EQ(Options.Alu32, false) << Line.str();
    EXPECT_EQ(Options.Level, "1") << Line.str();
    EXPECT_EQ(Options.Makes, Product::Object) << Line.str();
  }
}

TEST(CompileOptions, TheTextOfAValueMeansNothing) {
  CompileOptions Options = optionsOf("clang -DA=bpfeb -D B=-mcpu=v4 -Ic++ -O2");
  EXPECT_FALSE(Options.IsBigEndian || Options.IsCxx || Options.Cpu);
}

TEST(CompileOptions, KnowTheProduct) {
  EXPECT_EQ(optionsOf("llc").Makes, Product::Assembly);
  EXPECT_EQ(optionsOf("clang -S").Makes, Product::Assembly);
  for (StringRef Line : {"clang -flto=thin", "clang -S -emit-llvm", "opt -S",
                         "llc -stop-after=prologepilog -filetype=obj"})
    EXPECT_EQ(optionsOf(Line).Makes, Product::Other) << Line.str();
}

} // namespace bpfhunt
