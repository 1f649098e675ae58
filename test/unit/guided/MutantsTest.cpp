#include "fuzzers/guided/MutateFlags.h"
#include "fuzzers/guided/Mutators.h"
#include "test/unit/Testing.h"

#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/SourceMgr.h"

using namespace bpfhunt;

namespace {

constexpr StringRef Loop = R"(
define i32 @f(ptr %p, i32 %a) {
entry:
  %bytes = alloca [16 x i8], align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %bytes, ptr align 8 %p, i64 16, i1 false)
  %old = atomicrmw add ptr %p, i32 1 seq_cst
  br label %head
head:
  %sum = phi i32 [ %old, %entry ], [ %next, %join ]
  %odd = trunc i32 %sum to i1
  br i1 %odd, label %join, label %even
even:
  %word = load i32, ptr %bytes, align 4
  br label %join
join:
  %step = phi i32 [ %a, %head ], [ %word, %even ]
  %next = add i32 %sum, %step
  %again = icmp ult i32 %next, 9
  br i1 %again, label %head, label %exit
exit:
  ret i32 %next
}
)";

struct Edit {
  bool (*Apply)(llvm::Module &, Choices &);
  /// What some mutant has, and the parent lacks.
  const char *Trace;
};

TEST(Mutators, KeepTheModuleValidAndLeaveTheirTrace) {
  for (auto [Apply, Trace] : {Edit{mutateAddress, "bitcast ptr"},
                              {mutateAccess, "atomicrmw x"},
                              {mutateProfile, "branch_weights"},
                              {duplicateTail, "join.copy:"},
                              {addDeadEnd, "unreachable"},
                              {passThroughCall, "@callee("},
                              {makeBranchIndirect, "indirectbr"}}) {
    std::string All;
    llvm::raw_string_ostream Out(All);
    Choices Dice = Choices::fromSeed(1);
    for (int Mutant = 0; Mutant < 30; ++Mutant) {
      llvm::LLVMContext Context;
      llvm::SMDiagnostic Ignored;
      auto M = llvm::parseAssemblyString(Loop, Ignored, Context);
      for (int Times = 0; Times < 2; ++Times)
        Apply(*M, Dice);
      ASSERT_FALSE(llvm::verifyModule(*M, &llvm::errs())) << Trace;
      Out << *M;
    }
    EXPECT_TRUE(StringRef(All).contains(Trace)) << Trace;
  }
}

TEST(MutateFlags, GivesFlagsThatAreTakenAndKeepTheMeaning) {
  Case Parent =
      must(parseCase(R"(// RUN: clang --target=bpfel -mcpu=v4 -O2 -g -c %s
// CALL: f(3) == -253
// LOAD: accepted
char first = -1;
int f(int a) { int all[2] = {a, first * 256}; return all[0] + all[1]; })",
                     Language::C));
  Choices Dice = Choices::fromSeed(1);
  std::set<std::string> Seen;
  for (int Mutant = 0; Mutant < 60; ++Mutant) {
    Case C = withMoreFlags(Parent, Dice);
    EXPECT_FALSE(C.MustLoad);
    Seen.insert(C.Pipeline[0].Flags.begin(), C.Pipeline[0].Flags.end());
    Verdict V = must(judgeOn(22).judge(C));
    EXPECT_FALSE(V.Refusal) << C.text() << V.Reason;
    EXPECT_FALSE(V.find(FindingKind::WrongCode)) << C.text();
  }
  EXPECT_GT(Seen.size(), 45U);
}

} // namespace
