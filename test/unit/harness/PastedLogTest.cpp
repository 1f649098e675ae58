#include "harness/readers/log/PastedLog.h"
#include "harness/support/Text.h"
#include "test/unit/Testing.h"

namespace bpfhunt {

using testing::ElementsAre;

static std::vector<std::string> signaturesIn(StringRef Log) {
  std::vector<std::string> All;
  for (const Finding &F : findingsInLog(Log))
    All.push_back(F.signature());
  return All;
}

static constexpr char Assertion[] =
    R"(llc: /b/BTFDebug.cpp:9: void f(): Assertion `Id && "no type"' failed.
PLEASE submit a bug report and include the crash backtrace.
Stack dump:
1.	Running pass 'BPF Assembly Printer' on function '@f'
 #0 0x01 llvm::sys::PrintStackTrace(llvm::raw_ostream&, int) /b/Signals.inc:7:1
 #1 0x02 (/lib/libc.so.6+0x42520)
 #2 0x03 abort ./stdlib/abort.c:79:2
 #3 0x04 any_neighbour ./intl/loadmsgcat.c:1170:4
 #4 0x05 llvm::BTFDebug::endModule() /b/BTFDebug.cpp:9:7
)";
static constexpr char OfAssertion[] =
    "assertion 'Id && \"no type\"' in pass 'BPF Assembly Printer' at "
    "llvm::BTFDebug::endModule";

TEST(PastedLog, PrefixesChangeNothing) {
  for (StringRef Prefix :
       {"", "    ", "\t", "> > ", "[2026-03-01T10:00:00.123Z] ", "10:00:07  ",
        "#12 4.070 ", "builder-1  | ", "[   42s] ",
        "2026-03-01T10:00:00.123456Z 01E ",
        "test (x86)\tRun lit\t2026-03-01T10:00:00.1234567Z "}) {
    std::string Log;
    for (StringRef Line : splitLines(Assertion))
      Log += (Prefix + Line + "\n").str();
    EXPECT_THAT(signaturesIn(Log), ElementsAre(OfAssertion)) << Log;
  }
}

TEST(PastedLog, EachCrashIsRead) {
  EXPECT_THAT(
      signaturesIn(std::string(Assertion) +
                   "clang: error: clang frontend command failed due to signal\n"
                   "PHI nodes not grouped at top of basic block!\n"
                   "  %p = phi i32 [ 0, %a ]\nlabel %b\nin function f\n"
                   "LLVM ERROR: Broken function found, compilation aborted!\n"
                   "LLVM ERROR: Branch target out of insn range\n" +
                   Assertion),
      ElementsAre(
          OfAssertion,
          "Broken function found: PHI nodes not grouped at top of basic block!",
          "Branch target out of insn range", OfAssertion));
}

TEST(PastedLog, DebuggersAreRead) {
  for (StringRef Log : {
           R"(Program received signal SIGSEGV, Segmentation fault.
#0  __GI___libc_free (mem=0x8) at ./malloc/malloc.c:3362
#1  0x00005555 in llvm::Value::getName (this=0x0,
    Other=0x1) at /b/Value.cpp:3
#2  0x00005556 in (anonymous namespace)::BPFAdjustOpt::run (this=<optimized out>) at /b/X.cpp:7
#3  0x00007fff in __libc_start_main () from /lib/libc.so.6
)",
           R"(* thread #1, stop reason = signal SIGSEGV
  * frame #0: 0x00007f01 libc.so.6`free + 22
    frame #1: 0x00005555 llc`llvm::Value::getName(this=0x0) const at Value.cpp:3:5
    frame #2: 0x00005556 llc`(anonymous namespace)::BPFAdjustOpt::run() + 90
)",
           R"(#0 llvm::Value::getName() const /b/Value.cpp:3:5
#1 (anonymous namespace)::BPFAdjustOpt::run()
)"})
    EXPECT_THAT(
        signaturesIn(Log),
        ElementsAre("crash at llvm::Value::getName from BPFAdjustOpt::run"))
        << Log.str();
}

TEST(PastedLog, ChecksOfTheLibraryKeepTheirCondition) {
  EXPECT_THAT(
      signaturesIn(
          "/i/vector:9: T &at(): Assertion '__n < size()' failed.\n"
          "/i/vector:9: assertion !empty() failed: back() of nothing\n"),
      ElementsAre("assertion '__n < size()'", "assertion '!empty()'"));
}

TEST(PastedLog, ProseIsNoCrash) {
  EXPECT_THAT(signaturesIn("#1 is fixed, and #2 is not (yet)\n"),
              ElementsAre());
}

} // namespace bpfhunt
