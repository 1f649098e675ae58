// Each source has a macro W. Its object, built with W as 1, is judged against
// its IR with W as 0, which plants a fault with a real compiler.

#include "harness/machines/world/Input.h"
#include "test/unit/Testing.h"

namespace bpfhunt {

static constexpr char Helpers[] = R"(
static void *(*lookup)(void *, void *) = (void *)1;
static long (*probe_read)(void *, unsigned, const void *) = (void *)4;
static long (*tail_call)(void *, void *, unsigned) = (void *)12;
static long (*loop)(unsigned, void *, void *, long) = (void *)181;
struct xdp_md { unsigned data, data_end; };
int map, shared;
void use(void *), note(long);
)";

static Case caseOf(StringRef Source, StringRef Flags) {
  return must(parseCase(
      ("// RUN: clang -g -w -c %s " + Flags + "\n" + Helpers + Source).str(),
      Language::C));
}

static Verdict effectsOf(const Case &C) {
  return must(judgeOn(22).judge(C, {.Only = FindingKind::WrongCode}));
}

namespace {
struct Fault {
  const char *Name, *Signature, *Source;
};
class Planted : public testing::TestWithParam<Fault> {};
} // namespace

static constexpr Fault Faults[] = {
    {"Boundary", "wrong result", "int f(int x) { return x > 1000 + W; }"},
    {"Sign", "wrong result", "int f(long x) { return W ? x < 5ul : x < 5; }"},
    {"Hash", "wrong result",
     "int f(unsigned x) { if ((x ^ x >> 7) + x * 3 == 0x6bbda0ac) return W; "
     "return 2; }"},
    {"Wide", "wrong result",
     "long f(long a, long b) { return ((__int128)a + (W ? b + 0ul : b + "
     "(__int128)0)) >> 64; }"},
    {"Callee", "wrong call",
     "void other(long); void f(void) { (W ? other : note)(1); }"},
    {"LostCall", "wrong call", "void f(int x) { if (x != 77 || !W) note(x); }"},
    {"Argument", "wrong argument", "void f(char c) { note(W ? c & 255 : c); }"},
    {"Key", "wrong argument",
     "void f(int x) { int key[3] = {1, x, W}; lookup(&map, key); }"},
    {"MapValue", "wrong memory",
     "void f(int k) { long *v = lookup(&map, &k); if (v) v[W] += 1; }"},
    {"StoreAfterCall", "wrong memory",
     "void f(void) { if (!W) shared = 9; note(0); shared = 9; }"},
    {"Miss", "wrong result",
     "int f(int k) { return lookup(&map, &k) ? 5 : W; }"},
    {"Buffer", "wrong result",
     "int f(void *p) { short b[2] = {}; probe_read(b, 4, p); return b[W]; }"},
    {"Packet", "wrong result",
     "int f(struct xdp_md *c) { char *p = (char *)(long)c->data; "
     "if (p + 14 + W > (char *)(long)c->data_end) return 0; return p[13]; }"},
    {"Callback", "wrong result",
     "static long each(long i, long *sum) { *sum += i + W; return 0; }"
     "long f(void) { long sum = 0; loop(5, each, &sum, 0); return sum; }"},
    {"TailCall", "wrong result",
     "int f(void *c) { tail_call(c, &map, 3); return W; }"},
    {"Setting", "wrong result",
     "const volatile int on = 0; int f(void) { return on == 3 ? W : 7; }"},
    {"WeakExtern", "wrong result",
     "extern void kf(void) __attribute__((weak)); int f(void) { return kf ? 7 "
     ": W; }"},
    {"State", "wrong result",
     "static int n; int f(void) { return ++n == 2 ? W : 7; }"},
    {"Overlap", "wrong result",
     "int f(int *a, int *b) { *a = 1; *b = 2; return W ? 1 : *a; }"},
    {"VolatileRead", "a volatile or atomic access is lost",
     "void f(volatile int *p) { *p; if (!W) *p; }"},
    {"VolatileWidth", "a volatile or atomic access is lost",
     "void f(volatile int *p) { if (W) *(volatile char *)p; else *p; }"},
    {"VolatileOrder", "a volatile or atomic access is lost",
     "void f(volatile int *p) { p[W] = 0; p[!W] = 0; }"},
    {"Atomic", "a volatile or atomic access is lost",
     "void f(int *p) { if (W) ++*p; else __sync_fetch_and_add(p, 1); }"},
    {"Existence", "wrong result",
     "struct s { int a; }; int f(struct s *p) { "
     "return __builtin_preserve_field_info(p->a, 2) ? 7 : W; }"},
    {"Assembly", "wrong result",
     "long f(long x) { asm volatile(\"if %0 < 9 goto +1; %0 = %1\" : \"+r\"(x) "
     ": \"i\"(9 + W)); return x; }"},
    {"Arena", "wrong memory",
     "void f(int __attribute__((address_space(1))) *p) { p[3] = W; }"},
    {"ComputedGoto", "wrong result",
     "int f(int i) { void *to[] = {&&a, &&b}; goto *to[i & 1]; "
     "a: return 5; b: return W; }"},
    {"Nested", "wrong argument",
     "void f(void) { int x = W; void *all[] = {0, &x}; use(all); }"},
    {"ScalarOutput", "wrong result",
     "int f(void) { int x = 3; lookup(&map, &x); return W ? 3 : x; }"},
    {"StaleLoad", "wrong result",
     "int f(int *p) { int old = *p; note(0); return old + (W ? old : *p); }"},
    {"Acquire", "a volatile or atomic access is lost",
     "int f(int *p) { return __atomic_load_n(p, W ? 0 : __ATOMIC_ACQUIRE); }"},
    {"AtomicStatic", "a volatile or atomic access is lost",
     "static int n; int f(void) { return W ? n++ : __sync_fetch_and_add(&n, "
     "1); }"},
    {"OnlyInObject", "wrong result",
     "int f(int x) {\n#if W\nif (x == 0x1234567) return 9;\n#endif\nreturn x; "
     "}"},
    {"StructOps", "wrong result",
     "static int op(void) { return W; } void *ops[] = {op};"},
    {"LateOperand", "wrong result",
     "static inline __attribute__((always_inline)) long add(long x, int n) { "
     "asm(\"%0 += %1\" : \"+r\"(x) : \"i\"(n)); return x; } long f(long x) { "
     "return add(x, W); }"},
    {"Endless", "endless loop",
     "void f(void) { while (W) asm volatile(\"\"); }"},
};

TEST_P(Planted, IsFoundAndReplays) {
  for (std::string Target : {"bpfel", "bpfeb"}) {
    std::string Flags = "-O2 -mcpu=v4 --target=" + Target;
    Case Right = caseOf(GetParam().Source, Flags + " -DW=0");
    Verdict Clean = effectsOf(Right);
    EXPECT_EQ(Clean.outcome(), Outcome::Ok) << Clean.Reason;
    EXPECT_EQ(Clean.gapFor(FindingKind::WrongCode), "");

    Right.Object = std::make_shared<const std::string>(
        must(judgeOn(22).compiler().compile(
                 caseOf(GetParam().Source, Flags + " -DW=1")))
            .Product);
    Verdict Faulty = effectsOf(Right);
    const Finding *F = Faulty.find(GetParam().Signature);
    ASSERT_TRUE(F) << Target;
    Verdict Again = effectsOf(Right.replaying(F->Input));
    ASSERT_TRUE(Again.find(F->Kind));
    EXPECT_EQ(Again.find(F->Kind)->Detail, F->Detail);
  }
}

INSTANTIATE_TEST_SUITE_P(Effects, Planted, testing::ValuesIn(Faults),
                         [](const auto &Info) { return Info.param.Name; });

/// On some input, each of these rightly acts otherwise at -O2 than its IR run
/// naively.
TEST(Effects, ReportsNothingThatTheSourceLeavesOpen) {
  for (StringRef Source : {
           "int f(int x) { return x + 1 > x; }",
           "int f(int x) { return 1 << x ? 3 : 4; }",
           "int f(int c) { int x; if (c) x = 5; return x; }",
           "int f(int i) { int a[2] = {4, 4}; return a[i]; }",
           "int f(int *p) { int x = *p; return p ? x : 9; }",
           "int f(_Bool *p) { return *p ? 1 : 0; }",
           "int f(int x) { if (x > 3) __builtin_unreachable(); return x > 5; }",
           "long f(void) { int x; return (long)&x >> 4; }",
           "int f(void) { int a, b; use(&a); use(&b); return &a < &b; }",
           "int f(void) { int *p; { int x = 3; p = &x; } return *p; }",
           "struct p { char c; int i; }; void f(void) { struct p x; x.c = 1; "
           "x.i = 2; use(&x); }",
           "int f(int *p, int i) { *p = 1; ((short *)p)[i] = 0; return *p; }",
           "static int g(int *restrict a, int *restrict b, int i) { *a = 1; "
           "b[i] = 2; return *a; } int f(int *p, int i) { return g(p, p, i); }",
           "void f(int *restrict p) { *p = 1; note(0); *p = 2; }",
           "int h(int) __attribute__((const)); "
           "int f(int x) { h(1); return h(x) + h(x); }",
           "__attribute__((pure, noinline)) int g(void) { return ++shared; }"
           "int f(void) { return g() + g(); }",
           "int *get(void) __attribute__((malloc)); void f(void) { *get() = 1; "
           "}",
           "static int n; __attribute__((constructor)) static void c(void) { n "
           "= 7; } int f(void) { return n; }",
           "struct s { int a[9000]; }; int f(struct s *p) { return "
           "__builtin_preserve_field_info(p->a, 1); }",
           "int f(char *p) { return p[__builtin_preserve_type_info(*(struct "
           "xdp_md *)0, 0)]; }",
           "int v __attribute__((section(\".addr_space.1\"))); void f(void) { "
           "++v; }",
           "int f(int x) { return x == 5 && __builtin_constant_p(x); }",
           "void f(long a) { ((long (*)(int, int))16)(a, 8); }",
           "int f(char *a, char *b) { return __builtin_memcmp(a, b, 2); }",
           "const volatile int c = 1; int f(void) { return *(const int *)&c; }",
           "int f(int *p) { int r; *p = 4; asm(\"%0 = *(u32 *)(%1 + 0)\" : "
           "\"=r\"(r) : \"r\"(p)); *p = 5; return r; }",
       }) {
    Verdict V = effectsOf(caseOf(Source, "-O2 -mcpu=v4 --target=bpfel"));
    EXPECT_EQ(V.outcome(), Outcome::Ok)
        << Source.str() << "\n"
        << (V.Findings.empty() ? V.Reason : V.Findings[0].Detail);
  }
}

TEST(Effects, ANarrowLoadOfUnwrittenBytesMayGiveAnything) {
  Verdict V = verdictOn(22, R"(; RUN: llc -mtriple=bpfel -O2 -filetype=obj %s
define i8 @f() {
  %bytes = alloca [8 x i8]
  %bit = load i1, ptr %bytes
  %wide = zext i1 %bit to i8
  ret i8 %wide
})",
                        Language::IR);
  EXPECT_EQ(V.outcome(), Outcome::Ok);
}

TEST(Effects, JudgesAFunctionThatSavesItsStack) {
  Verdict V = verdictOn(22, R"(; RUN: clang --target=bpfel -O2 -c %s
define i32 @f(i32 %a) {
  %saved = call ptr @llvm.stacksave.p0()
  call void @llvm.stackrestore.p0(ptr %saved)
  ret i32 %a
})",
                        Language::IR);
  EXPECT_EQ(V.outcome(), Outcome::Ok);
  EXPECT_EQ(V.gapFor(FindingKind::WrongCode), "");
}

TEST(Effects, WrongCodeThatARelocationExplainsHasNotPassed) {
  Verdict V =
      verdictOn(22, R"(// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
struct s { int a; int b : 1; int *c; };
int f(struct s *p) { return __builtin_preserve_access_index(p->b); })");
  ASSERT_TRUE(V.find(FindingKind::Core));
  EXPECT_FALSE(V.find(FindingKind::WrongCode));
  EXPECT_NE(V.gapFor(FindingKind::WrongCode), "");
}

TEST(Effects, SaysWhatItLeaves) {
  Verdict V =
      effectsOf(caseOf("int f(int x) { if (x == 9) asm volatile(\".8byte "
                       "0xb7\" ::: \"r0\"); return x; }",
                       "-O2 --target=bpfel"));
  EXPECT_THAT(V.gapFor(FindingKind::WrongCode),
              testing::HasSubstr("inline assembly that is not understood"));
}

TEST(Input, IsReadAsItIsPrinted) {
  for (StringRef Line :
       {"f seed=0", "f,g%20h seed=7 arg2#2=0x7 packet[-2]:2=0x8",
        "f seed=1 @g[4]:4=0x1 arg1[8][16][0]:1=0xff",
        "f seed=1 0x1234567840000000[5]:8=0x0"}) {
    world::Places Names;
    EXPECT_EQ(must(world::Input::parse(Line, Names)).print(Names), Line);
  }
  for (StringRef Line :
       {"seed=1", "f arg1", "f arg1[=1", "f arg1:9=1", "f =1"}) {
    world::Places Names;
    EXPECT_NE(errorOf(world::Input::parse(Line, Names)), "") << Line.str();
  }
}

} // namespace bpfhunt
