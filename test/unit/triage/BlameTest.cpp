#include "triage/blame/Blame.h"
#include "test/unit/triage/FakeCompiler.h"

namespace bpfhunt {

using namespace bpf;
using testing::HasSubstr;
using testing::Not;

static std::string causeOf(const Fault &Planted, const Twine &Text) {
  std::unique_ptr<Judge> J = judgeWith(Planted);
  Case C = caseOf(Text);
  Verdict V = must(J->judge(C));
  return V.Findings.empty() ? "none" : must(blame(*J, C, V.Findings[0]));
}

static constexpr StringRef Jumps = R"(
// RUN: clang --target=bpfel -mcpu=v4 -O2 -c %s
// CALL: f(1, 20, 3) == 17
// CALL: f(0, 50, 8) == 58
long f(long k, long a, long b) {
  static void *const next[] = {&&add, &&subtract};
  goto *next[k];
add:
  return a + b;
subtract:
  return a - b;
})";

static void subtractItself(Instruction &I) {
  if (I.Opcode == (Alu64 | Sub | FromReg))
    I.Src = I.Dst;
}

TEST(Blame, AConstructThatIsOnlyThereIsNotNamed) {
  EXPECT_EQ(
      causeOf(miscompile(subtractItself), Jumps),
      "wrong code from lowering: arithmetic with the wrong source register");
}

TEST(Blame, AConstructIsNamedIfTakingItOutCures) {
  auto JumpNowhere = [](Instruction &I) { I.Dst = I.isGotox() ? 9 : I.Dst; };
  EXPECT_EQ(causeOf(miscompile(JumpNowhere), Jumps),
            "wrong code from lowering: computed goto");
}

TEST(Blame, WrongCodeFromARelocationHasTheCauseOfThat) {
  Case C = caseOf(R"(
// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
struct s { int before, flag : 1; int *after; };
int f(struct s *p) { return __builtin_preserve_access_index(p->flag); })");
  Verdict V = must(judgeOn(22).judge(C, {.Only = FindingKind::WrongCode}));
  EXPECT_EQ(must(blame(judgeOn(22), C, V.Findings.at(0))),
            "a direct access to a bitfield is moved off its storage unit");
}

TEST(Blame, TwoFaultsInOneCaseHaveTwoCauses) {
  auto Multiply = [](Instruction &I) {
    if (I.Opcode == (Alu64 | Sub | FromReg))
      I.Opcode = Alu64 | Mul | FromReg;
  };
  EXPECT_THAT(causeOf(miscompile(Multiply), Jumps),
              HasSubstr("the wrong operation"));
}

TEST(Blame, AFlagIsNamedIfTheFailureNeedsIt) {
  Fault OnV4 = [](const Case &C, Compilation &Result) {
    if (C.options().Cpu == 4)
      miscompile(subtractItself)(C, Result);
  };
  constexpr StringRef Text = "// RUN: clang --target=bpfel -mcpu=v4 -O2\n"
                             "// CALL: f(9, 2) == 7\n"
                             "long f(long a, long b) { return a - b; }";
  EXPECT_THAT(causeOf(OnV4, Text), HasSubstr("; needs -mcpu=v4"));
  EXPECT_THAT(causeOf(miscompile(subtractItself), Text),
              Not(HasSubstr("needs")));
}

TEST(Refusal, IsALimitOnlyIfTheSourceHasItsConstruct) {
  const std::pair<StringRef, StringRef> Samples[] = {
      {"pass by value not supported", "struct s { long a[9]; }; void g(struct "
                                      "s); void h(struct s *p) { g(*p); }"},
      {"too many arguments",
       "void g(int, ...); void h(void) { g(1, 2, 3, 4, 5, 6); }"},
      {"A call to built-in function 'memset' is not supported.",
       "void h(char *p, long n) { __builtin_memset(p, 0, n); }"},
      {"unsupported signed division, please convert",
       "int h(int a, int b) { return a / b; }"},
      {"a limit in new words is not supported",
       "double h(double a) { return a * a; }"},
      {"Looks like the BPF stack limit is exceeded.",
       "void g(char *); void h(void) { char a[600]; g(a); }"}};
  for (auto [Message, Construct] : Samples) {
    std::unique_ptr<Judge> J = judgeWith([&](const Case &C,
                                             Compilation &Result) {
      if (C.options().StackLimit == 512)
        failOn("f", "case.c:1:1: error: " + Message.str() + "\n")(C, Result);
    });
    StringRef Plain = "// A comment is no construct: ";
    StringRef Function = "\nunsigned f(char *p) { __builtin_memset(p, 0, 8); "
                         "return *p / 3u; }\n";
    Verdict V = must(J->judge(caseOf(Plain + Construct + Function)));
    EXPECT_TRUE(V.find(FindingKind::Fatal)) << Message.str();
    EXPECT_TRUE(must(J->judge(caseOf(Function + Construct))).isBackendLimit())
        << Message.str();
  }
}

} // namespace bpfhunt
