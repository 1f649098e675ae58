#include "harness/toolchain/process/Process.h"
#include "harness/toolchain/process/Stack.h"
#include "test/unit/Testing.h"

#include <csignal>
#include <thread>

namespace bpfhunt {

static ProcessResult shell(StringRef Script, const Limits &Limit = {}) {
  return must(runProcess(
      {.Arguments = {"/bin/sh", "-c", Script.str()}, .Limit = Limit}));
}

TEST(Process, ReportsExitAndOutput) {
  ProcessResult Result = shell("echo out; echo err >&2; exit 3");
  EXPECT_EQ(Result.End, Ending::Exited);
  EXPECT_EQ(Result.Code, 3);
  EXPECT_EQ(Result.Stdout, "out\n");
  EXPECT_EQ(Result.Stderr, "err\n");
  EXPECT_EQ(shell("kill -SEGV $$").Code, SIGSEGV);
}

TEST(Process, MissingProgramIsAnError) {
  EXPECT_THAT(errorOf(runProcess({{"/no/such/program"}})),
              testing::HasSubstr("cannot run '/no/such/program'"));
}

TEST(Process, TimeIsCpuTime) {
  EXPECT_TRUE(shell("sleep 0.3", {.CpuSeconds = 0.1}).succeeded());
  EXPECT_EQ(shell("while :; do :; done", {.CpuSeconds = 0.1}).End,
            Ending::OutOfTime);
  EXPECT_EQ(shell("(while :; do :; done); exit 0", {.CpuSeconds = 0.1}).End,
            Ending::OutOfTime);
}

TEST(Process, LimitsMemoryOutputAndStack) {
  EXPECT_EQ(shell("exec tail /dev/zero", {.MemoryBytes = 32 << 20}).End,
            Ending::OutOfMemory);
  EXPECT_EQ(shell("exec yes", {.OutputBytes = 1 << 20}).End,
            Ending::OutOfOutput);
  EXPECT_EQ(shell("ulimit -s", {.StackBytes = 1 << 20}).Stdout, "1024\n");
}

TEST(Process, LeavesNoDescendant) {
  std::string Id = StringRef(shell("sleep 100 & echo $!").Stdout).trim().str();
  auto Running = [&] {
    return shell("grep -q '^State:.[^Z]' /proc/" + Id + "/status").succeeded();
  };
  for (int Wait = 0; Wait < 100 && Running(); ++Wait)
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  EXPECT_FALSE(Running());
}

TEST(Stack, BareNames) {
  EXPECT_EQ(bareFunctionName("llvm::Foo<int (*)(a, b)>::bar(int) const"),
            "llvm::Foo::bar");
  EXPECT_EQ(bareFunctionName("bool (anonymous namespace)::A::run<B>(B&)"),
            "A::run");
  EXPECT_EQ(bareFunctionName("llvm::X::operator()(int)"),
            "llvm::X::operator()");
}

} // namespace bpfhunt
