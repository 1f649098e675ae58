// A long-lived compiler must treat each case as a fresh one would.

#include "generators/Generator.h"
#include "harness/readers/input/Load.h"
#include "harness/toolchain/Probes.h"
#include "test/unit/Testing.h"

using namespace bpfhunt;

namespace {

constexpr StringRef CoreSource = R"(
struct s { int a, b; } __attribute__((preserve_access_index));
int f(struct s *p) { return p->b + __builtin_btf_type_id(*p, 0); }
)";
constexpr StringRef BigFrame =
    "void g(char *); void f() { char b[900]; g(b); }";
constexpr StringRef Sum = R"(
define i32 @f(i32 %a, i32 %b) {
  %c = add i32 %a, 0
  %d = sdiv i32 %c, %b
  ret i32 %d
}
)";

Case caseOf(StringRef Run, StringRef Source, Language Lang = Language::C) {
  return {Lang, Source.str(), must(parsePipeline(Run))};
}

/// Cases that set options, fill static caches, fail and crash, and generated
/// ones.
std::vector<Case> mixedCases(const Toolchain &T) {
  std::vector<Case> Cases = {
      caseOf("clang --target=bpfel -O2 -g -c %s", CoreSource),
      caseOf("clang --target=bpfel -O2 -c %s", BigFrame),
      caseOf("clang --target=bpfel -O2 -mllvm -bpf-stack-size=1024 -c %s",
             BigFrame),
      caseOf("clang --target=bpfeb -O2 -mllvm -opt-bisect-limit=9 -g -c %s",
             CoreSource),
      caseOf("clang --target=bpfel -c %s", "#pragma clang __debug crash\n"),
      caseOf("clang --target=bpfel -c %s",
             "#pragma clang __debug llvm_fatal_error\n"),
      caseOf("clang --target=x86_64-linux -O1 -c %s", BigFrame),
      caseOf("llc -mtriple=bpfel -filetype=obj %s", "junk", Language::IR)};
  if (T.Release >= 22)
    llvm::append_values(
        Cases, caseOf("llc -mtriple=bpfeb -mcpu=v4 -O0 %s", Sum, Language::IR),
        caseOf("llc -mtriple=bpfel -mcpu=v2 %s", Sum, Language::IR),
        caseOf("opt -mtriple=bpfel -O2 %s | llc -mcpu=v4", Sum, Language::IR),
        caseOf("clang --target=bpfel -O2 -g -Xclang -disable-llvm-passes "
               "-emit-llvm -S %s | opt -passes=default<O1> -S | llc",
               CoreSource));

  constexpr unsigned GeneratedCases = 16;
  Capabilities Supported = must(probeAll(T));
  std::vector<const Family *> Families = must(selectFamilies({}, Supported));
  std::erase_if(Families, [](const Family *F) {
    return F->Name == "nesting" || F->Name == "csmith";
  });
  for (unsigned I = 0; I < GeneratedCases; ++I) {
    Drawn D = drawCase(Families, 1, I);
    Cases.push_back(must(D.From->Generate(D.Source, Supported)).Input);
  }
  // Wrong BTF may hold an uninitialised id, which differs from run to run.
  std::unique_ptr<Judge> J = must(Judge::create(T));
  std::erase_if(Cases, [&](const Case &C) {
    return llvm::any_of(
        must(J->judge(C, {.CpuSeconds = 1})).Findings,
        [](const Finding &F) { return F.Kind == FindingKind::Btf; });
  });
  // Each compiler has a scratch folder of its own.
  for (Case &C : Cases)
    if (C.Pipeline.front().Program == Tool::Clang)
      llvm::append_values(C.Pipeline.front().Flags, "-fdebug-compilation-dir",
                          ".");
  return Cases;
}

void expectSameAsStock(const Toolchain &T) {
  std::unique_ptr<Compiler> Stock = must(createStockCompiler(T));
  std::unique_ptr<Compiler> Fast = must(createFastCompiler(T));
  std::vector<Case> Cases = mixedCases(T);
  std::vector<Compilation> Wanted;
  for (const Case &C : Cases)
    Wanted.push_back(must(Stock->compile(C)));
  EXPECT_GT(llvm::count_if(Wanted, std::mem_fn(&Compilation::succeeded)),
            Cases.size() / 2);

  constexpr unsigned Rounds = 3;
  Choices Random = Choices::fromSeed(7);
  std::vector<size_t> Order;
  for (size_t I = 0; I < Rounds * Cases.size(); ++I)
    Order.insert(Order.begin() + Random.below(I + 1), I % Cases.size());
  for (size_t I : Order) {
    Compilation Got = must(Fast->compile(Cases[I]));
    ASSERT_EQ(Got.succeeded(), Wanted[I].succeeded())
        << Cases[I].text() << Got.Process.Stderr;
    EXPECT_TRUE(!Got.succeeded() || Got.Product == Wanted[I].Product)
        << Cases[I].text();
  }
}

TEST(Isolation, BuiltinMakesTheStockCompilersObjects) {
  Expected<Toolchain> T = findToolchain("builtin");
  if (!T)
    GTEST_SKIP() << toString(T.takeError());
  expectSameAsStock(*T);
}

TEST(Isolation, ReusedClangMakesTheStockCompilersObjects) {
  expectSameAsStock(must(findToolchain("14")));
}

TEST(Isolation, EarlierCasesDoNotCountAgainstTheTimeLimit) {
  Compiler &Compile = judgeOn(22).compiler();
  Case Slow = caseOf("clang --target=bpfel -c %s", R"(#if __INCLUDE_LEVEL__ < 14
#include __FILE__
#include __FILE__
#endif
)");
  double Seconds = must(Compile.compile(Slow)).Process.CpuSeconds;
  for (int I = 0; I < 5; ++I)
    EXPECT_TRUE(
        must(Compile.compile(Slow, {.CpuSeconds = 4 * Seconds})).succeeded());
}

} // namespace
