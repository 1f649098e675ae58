#include "harness/artifacts/HostReference.h"

#include "test/unit/Testing.h"

#include "llvm/Support/FileSystem.h"

using namespace bpfhunt;
using testing::HasSubstr;
using Status = Reference::Status;
using View = HostOpinion::View;

static Case caseOf(const Twine &Source, StringRef Call = "f(1) == 0",
                   StringRef Flags = "--target=bpfel") {
  return must(parseCase(("// RUN: clang " + Flags +
                         " -O2 -c %s\n// CALL: " + Call + "\n" + Source)
                            .str(),
                        Language::C));
}

static Reference recompute(const Twine &Source) {
  Case C = caseOf(Source);
  return must(recomputeCalls(C));
}

TEST(Reference, RestatesValuesOnFreshGlobals) {
  Case C = caseOf("// CALL: f(-2, bytes:05) == 0\n"
                  "int g = BASE;\n"
                  "short f(signed char c, char *p) { return g += c * (*p)++; }",
                  "f(0x1ff, bytes:03) == 0", "--target=bpfel -DBASE=4");
  ASSERT_EQ(must(recomputeCalls(C)).Reason, "");
  EXPECT_EQ(C.Calls[0].Result, 1u);
  EXPECT_EQ(C.Calls[1].Result, 0xfffau);
}

TEST(Reference, CatchesWhatAReducerDriftsInto) {
  std::pair<const char *, const char *> Samples[] = {
      {"int f(int x) { return x + 0x7fffffff; }",
       "\"add overflow\" fails on line 3"},
      {"int f(int x) { int y; return (y - y) / 2 ? x : 1; }", "uninitialized"},
      {"int f(int x) { if (!x) return 1; }", "uninitialized"},
      {"int f(int x) { struct { int a : 3, b : 3; } s; s.a = 1; return s.b; }",
       "uninitialized"},
      {"int a, b; int f(int x) { int *p = &a; return p[x]; }", "beyond"},
      {"int f(int x) { char c = 0, *p = &c; return *(short *)(p - (long)p % "
       "2); }",
       "beyond"},
      {"int *g() { int v[99] = {}; return v; } int f(int x) { return *g(); }",
       "no living object"},
      {"const int k = 1; int f(int x) { return *(int *)&k = 2; }", "constant"},
      {"int f(int x) { return x++ + x++; }", "unsequenced"},
      {"int f(int x) { return f(x) + 1; }", "segmentation fault"},
      {"int g; long f(int x) { return (long)&g; }", "addresses"},
      {"long f(int x) { return (long)&x; }", "addresses"},
      {"int f(void) { return 0; }", "takes 0"},
      {"int g(int x) { return 0; }", "no function f"},
  };
  for (auto [Source, Reason] : Samples) {
    Reference Host = must(referenceFor(caseOf(Source), Scrutiny::Sanitized));
    EXPECT_EQ(Host.Kind, Status::Undefined) << Source;
    EXPECT_THAT(Host.Reason, HasSubstr(Reason)) << Source;
  }
}

TEST(Reference, AcceptsHarmlessUsesOfUnwrittenMemory) {
  Reference Host = recompute(R"(
    struct s { char c; int a : 3, b : 3; long wide[4]; };
    static inline __attribute__((always_inline)) int get(struct s v) { return v.a; }
    static int last(struct s v) { return v.wide[3]; }
    int f(int x) {
      struct s one, two;
      one.a = x; one.wide[3] = 6;
      two = one;
      return get(two) + last(two);
    })");
  ASSERT_EQ(Host.Reason, "");
  EXPECT_EQ(Host.Values[0].Result, 7u);
}

TEST(Reference, KnowsWhatItCannotExpress) {
  std::pair<const char *, const char *> Samples[] = {
      {"extern int e; int f(int x) { return e; }", "extern variable e"},
      {"int f(int x) { asm(\"%0 += 1\" : \"+r\"(x)); return x; }", "build"},
      {"int f(int x) { for (;;) x ^= 1; }", "too long"},
  };
  for (auto [Source, Reason] : Samples) {
    Reference Host = recompute(Source);
    EXPECT_EQ(Host.Kind, Status::Inexpressible) << Source;
    EXPECT_THAT(Host.Reason, HasSubstr(Reason)) << Source;
  }
}

TEST(Reference, LetsTheFileTouchNothing) {
  auto Scratch = must(ScratchFolder::create());
  std::string Folder = Scratch->file("made");
  std::string MakeFolder = formatv(R"(
    static int make(void) {{
      long result = 83;
    #ifndef __bpf__
      asm volatile("syscall" : "+a"(result) : "D"("{0}"), "S"(0700) : "rcx", "r11");
    #endif
      return result;
    }
  )",
                                   Folder);
  std::pair<const char *, const char *> Samples[] = {
      {"int f(int x) { return make(); }", "system call"},
      {"__attribute__((constructor)) void early(void) { make(); }\n"
       "int f(int x) { return 0; }",
       "constructor"},
      {"int f(int x) { return 0; }\n#ifndef __bpf__\n"
       "void *pick(void) { make(); return f; }\n"
       "int g(int) __attribute__((ifunc(\"pick\")));\n#endif",
       "ifunc"},
  };
  for (auto [Source, Reason] : Samples) {
    EXPECT_THAT(recompute(MakeFolder + Source).Reason, HasSubstr(Reason));
    EXPECT_FALSE(llvm::sys::fs::exists(Folder));
  }
}

TEST(Reference, ConfirmsOnlyWhatTheHostReturns) {
  auto Opinion = [](StringRef Source, StringRef Call, StringRef Target) {
    return must(confirmOnHost(caseOf(Source, Call, Target))).Kind;
  };
  StringRef Plain = "int f(int x) { return -x; }";
  EXPECT_EQ(Opinion(Plain, "f(1) == -1", "--target=bpfel"), View::Agrees);
  EXPECT_EQ(Opinion(Plain, "f(1) == 1", "--target=bpfel"), View::Disagrees);
  EXPECT_EQ(Opinion(Plain, "f(1) == 1", "--target=bpfeb"), View::Disagrees);
  EXPECT_EQ(Opinion("int f(int x) { return *(char *)&x; }", "f(1) == 0",
                    "--target=bpfeb"),
            View::CannotExpress);
  // No sanitizer sees a breach of the aliasing rules.
  StringRef Punned = "__attribute__((noinline)) int set(int *i, short *s) {\n"
                     "  *i = 1; *s = 2; return *i; }\n"
                     "int f(int x) { return set(&x, (short *)&x); }";
  EXPECT_EQ(Opinion(Punned, "f(1) == 2", "--target=bpfel"), View::Disagrees);
}
