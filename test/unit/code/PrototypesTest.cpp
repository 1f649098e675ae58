

#include "test/unit/Testing.h"

using namespace bpfhunt;

/// "i8s" is a sign-extended byte, "p" a pointer, "a" one into the arena.
static std::string spell(const ValueType &Type) {
  if (Type.Kind != ValueType::Form::Integer)
    return {"vipa?"[unsigned(Type.Kind)]};
  const char *Extensions[] = {"", "z", "s"};
  return "i" + std::to_string(Type.Bits) + Extensions[unsigned(Type.Extend)];
}

static std::vector<std::string> spell(const Prototypes &Types) {
  std::vector<std::string> Lines;
  for (const auto &[Name, Type] : Types) {
    Lines.push_back(spell(Type.Result) + " " + Name + ":");
    for (const ValueType &Parameter : Type.Parameters)
      Lines.back() += " " + spell(Parameter);
  }
  return Lines;
}

static Prototypes byFrontEnd(unsigned Release, StringRef Source) {
  Case C = must(parseCase(Source, Language::C));
  return Artifacts(C, judgeOn(Release).compiler()).ir()->Types;
}

TEST(Prototypes, ComeFromTheFrontEnd) {
  constexpr StringRef Source = R"(
    typedef unsigned short u16;
    typedef u16 port; // long decoy(void);
    struct s { int (*member)(int); };
    static long (*first)(unsigned, const char *, ...) = (void *)6;
    static int (*const second)(signed char c) = (void *)12;
    void sink(_Bool, unsigned long long n, int a[2]);
    __attribute__((section("x;"))) int f(port c, struct s *p) {
      sink(1, 2, 0);
      return first(1, "}", 3L) + second(c);
    }
    unsigned g(void) { return 0; })";
  std::vector<std::string> Wanted = {
      "i32 f: i16z p", "i32 g:", "i32 helper 12: i8s", "i64 helper 6: i32 p",
      "v sink: i1z i64 p"};

  EXPECT_EQ(spell(byFrontEnd(14, Source)), Wanted);
  EXPECT_EQ(spell(byFrontEnd(22, Source)), Wanted);
}

TEST(Prototypes, FollowTheAbiOfTheRelease) {
  constexpr StringRef Source = R"(
    #define T short
    struct pair { char c; int i; };
    T f(int __attribute__((address_space(1))) *p, T t) { return t; }
    int g(struct pair p) { return p.i; })";

  // In older releases the callee extends its result.
  EXPECT_THAT(spell(byFrontEnd(14, Source)),
              testing::ElementsAre("i16s f: a i16s", "i32 g: ?"));
  EXPECT_THAT(spell(byFrontEnd(22, Source)),
              testing::ElementsAre("i16 f: a i16s", "i32 g: ?"));
}

TEST(Prototypes, ReadsHandWrittenIR) {
  EXPECT_THAT(spell(ir::readProgram(R"(
    declare range(i8 0, 5) zeroext i8 @"e"(i33, { i8, ptr }, ptr byval(i64))
    declare void @llvm.trap()
    define i7 @f(i64 (i32, i8)* %callback,
                 i128 %wide) { ret i7 0 })",
                                    /*FromClang=*/false)
                        ->Types),
              testing::ElementsAre("i8z e: i33 ? ?", "i7 f: p ?"));
}
