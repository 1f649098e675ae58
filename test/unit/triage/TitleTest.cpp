#include "triage/Title.h"
#include "fuzzers/store/FindingJson.h"
#include "test/unit/Testing.h"

namespace bpfhunt {

TEST(Title, ACrashNamesItsFunctionAndNoOffset) {
  Finding F{.Kind = FindingKind::Crash,
            .Rule = "crash",
            .Site = {"BPF Assembly Printer", "llvm::BTFDebug::endModule"}};
  EXPECT_EQ(titleOf(F), "Crash in BTFDebug::endModule");
  F.Site.Frames = "libLLVM.so.22.1+0x7af5500";
  EXPECT_EQ(titleOf(F), "Crash in the pass 'BPF Assembly Printer'");
}

TEST(Title, WrongCodeSaysWhatIsKnown) {
  Finding F{.Kind = FindingKind::WrongCode,
            .Rule = "wrong result",
            .Symbols = {"parse"}};
  EXPECT_EQ(titleOf(F), "The backend changes the value that parse returns");
  F.Mend.Fault = "an atomic that should fetch";
  EXPECT_EQ(titleOf(F), "Wrong code: an atomic that should fetch");
  F.Mend = {};
  F.Blamed = {.Construct = "constant data", .Flags = "-O0"};
  EXPECT_EQ(titleOf(F), "The backend miscompiles constant data (needs -O0)");
}

TEST(Title, ItOutlastsTheStore) {
  Finding F{.Kind = FindingKind::WrongCode,
            .Rule = "wrong result",
            .Cause = "wrong code from bpf-mi-peephole: asm goto",
            .Blamed = Attribution{"bpf-mi-peephole", "asm goto"}},
      Read;
  llvm::json::Object Keys = keysOf(F);
  llvm::json::Path::Root Root;
  ASSERT_TRUE(fromJSON(llvm::json::Object(Keys), Read, Root));
  EXPECT_EQ(titleOf(Read), "bpf-mi-peephole miscompiles asm goto");

  // An older file has only the cause.
  Keys.getObject("evidence")->erase("blamed");
  ASSERT_TRUE(fromJSON(std::move(Keys), Read, Root));
  EXPECT_EQ(titleOf(Read), "Wrong code from bpf-mi-peephole: asm goto");
}

} // namespace bpfhunt
