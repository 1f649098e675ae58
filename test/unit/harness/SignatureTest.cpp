#include "harness/readers/log/Signatures.h"
#include "test/unit/Testing.h"

namespace bpfhunt {

static Stack stackOf(ArrayRef<StringRef> Functions) {
  Stack Frames;
  for (StringRef Name : Functions)
    Frames.push_back({"libLLVM.so", 0, Name.str()});
  return Frames;
}

TEST(Signature, UtilityIsNamedWithItsCaller) {
  Stack Frames = stackOf(
      {"abort", "llvm::MDString::getString", "llvm::BTFDebug::endModule"});
  EXPECT_EQ(
      crashFinding({}, Frames).signature(),
      "crash at llvm::MDString::getString from llvm::BTFDebug::endModule");
}

TEST(Signature, OverflowDoesNotDependOnTheTop) {
  auto Overflow = [](Stack Frames) {
    while (Frames.size() < 256)
      llvm::append_range(Frames, stackOf({"visit", "descend"}));
    return crashFinding({}, Frames).signature();
  };
  EXPECT_EQ(Overflow(stackOf({"malloc", "grow"})),
            "stack overflow through descend and visit");
  EXPECT_EQ(Overflow(stackOf({"descend"})),
            "stack overflow through descend and visit");
}

TEST(Signature, HangIsTheDeepestCommonFrame) {
  Stack Samples[] = {stackOf({"a", "loop", "main"}),
                     stackOf({"c", "b", "loop", "main"})};
  EXPECT_EQ(limitFinding(FindingKind::Hang, {}, Samples).signature(),
            "hang at loop");
}

TEST(Signature, FatalDropsTheCasesOwnNames) {
  EXPECT_EQ(
      fatalFinding("Undefined temporary symbol .L__const.f.a").signature(),
      fatalFinding("Undefined temporary symbol .L__const.go.table")
          .signature());
  EXPECT_NE(
      fatalFinding("Undefined temporary symbol .L__const.f.a").signature(),
      fatalFinding("Undefined temporary symbol .Ltmp4").signature());
  EXPECT_EQ(fatalFinding("Unsupported instruction : <MCInst 335 <MCOperand "
                         "Reg:9> <MCOperand Imm:8>>")
                .signature(),
            "Unsupported instruction : <MCInst N>");
  EXPECT_EQ(fatalFinding("Cannot select: 0x55: i64 = cttz 0x56").signature(),
            "Cannot select: cttz");
}

} // namespace bpfhunt
