// Faults that no installed release makes are planted in a real object. The rest
// are in test/lit/code.

#include "harness/readers/object/Code.h"
#include "test/unit/Testing.h"
#include "test/unit/code/Assemble.h"

using namespace bpfhunt;
using namespace bpfhunt::bpf;
using testing::ElementsAre;

namespace {
class ObjectRules : public testing::Test {
protected:
  ObjectRules()
      : Input(must(parseCase(R"(
// RUN: clang --target=bpfel -O2 -mcpu=v4 -mllvm -bpf-min-jump-table-entries=3 -c %s
// CALL: f(0, 3) == 4
volatile long outside_var;
long f(unsigned k, long x) {
  switch (k) {
  case 0: return x + 1;
  case 1: return x * outside_var;
  case 2: return x << 5;
  case 3: return x ^ 77;
  }
  return 0;
})",
                             Language::C))),
        Clean(must(BpfObject::parse(
            must(judgeOn(22).compiler().compile(Input)).Product))),
        Text(*Clean), Bytes(Clean->bytes()) {}

  void patch(StringRef Old, StringRef New) {
    Bytes.replace(Old.data() - Clean->bytes().data(), New.size(), New);
  }
  void patchSlot(size_t Slot, Instruction I) {
    patch(Clean->findSection(".text")->Data.substr(Slot * SlotBytes),
          assemble(I));
  }
  void patchEntry(uint64_t Offset) {
    patch(Clean->findSection(".jumptables")->Data,
          {reinterpret_cast<char *>(&Offset), sizeof(Offset)});
  }
  ArrayRef<Instruction> slots() {
    return Text.sectionOf(Text.Functions[0]).Slots;
  }
  size_t slotOf(StringRef Mnemonic) {
    return llvm::find_if(
               slots(),
               [&](const Instruction &I) { return I.mnemonic() == Mnemonic; }) -
           slots().begin();
  }
  std::vector<std::string>
  signatures(std::optional<FindingKind> Only = FindingKind::Object) {
    return signaturesOf(Input, Bytes, {.Only = Only, .TrustsCalls = true});
  }

  Case Input;
  std::unique_ptr<BpfObject> Clean;
  Code Text;
  std::string Bytes;
};
} // namespace

TEST_F(ObjectRules, PassACleanObjectWithoutCompiling) {
  ASSERT_EQ(Text.JumpTables.size(), 1u);
  EXPECT_THAT(signatures(std::nullopt), ElementsAre());
  uint64_t Before = judgeOn(22).compiler().compiles();
  EXPECT_THAT(signatures(std::nullopt), ElementsAre());
  EXPECT_EQ(judgeOn(22).compiler().compiles(), Before);
}

TEST_F(ObjectRules, CatchJumpTableEntries) {
  patchEntry(slots().size() * SlotBytes);
  // The call traps there too, which is the same fault.
  EXPECT_THAT(signatures(std::nullopt),
              ElementsAre("jump-table entry to the end of its function"));
  patchEntry(4096);
  EXPECT_THAT(signatures(),
              ElementsAre("jump-table entry out of its function"));
  patchEntry((slotOf("lddw") + 1) * SlotBytes);
  EXPECT_THAT(
      signatures(),
      ElementsAre("jump-table entry into the middle of an instruction"));
}

TEST_F(ObjectRules, CatchABranchIntoAWideLoad) {
  patchSlot(0, {Jmp | Jeq, 1, 0, int16_t(slotOf("lddw"))});
  EXPECT_THAT(signatures(),
              ElementsAre("branch into the middle of an instruction"));
}

TEST_F(ObjectRules, CatchIllegalInstructionsThatNeverRun) {
  auto With = [&](Instruction I) {
    patchSlot(slotOf("xor"), I);
    return signatures();
  };
  EXPECT_THAT(With({Alu64 | End, 0, 0, 0, 16}), ElementsAre());
  Input.Pipeline[0].Flags.push_back("-mcpu=v3");
  EXPECT_THAT(signatures(),
              testing::Contains("a byte swap is used on a CPU that lacks it"));
  Input.Pipeline[0].Flags.pop_back();
  EXPECT_THAT(With({Alu64 | 0xe0}),
              ElementsAre("an instruction has no meaning"));
  EXPECT_THAT(With({Alu64 | Add | FromReg, 0, 1, 0, 1}),
              ElementsAre("an instruction sets a reserved field"));
  EXPECT_THAT(
      With({Ldx | Mem | Double, 0, 11, 8}),
      ElementsAre("an instruction names a register that BPF does not have"));
}

TEST_F(ObjectRules, PassPaddingThatDoesNothing) {
  Input = must(parseCase("// RUN: clang --target=bpfel -O2 -c %s\n"
                         "void f(void) {}\n"
                         "__attribute__((aligned(16))) void g(void) {}",
                         Language::C));
  Clean = must(
      BpfObject::parse(must(judgeOn(22).compiler().compile(Input)).Product));
  Bytes = Clean->bytes();
  patchSlot(1, {Alu64 | Add, 0, 0, 0, 1});
  EXPECT_THAT(signatures(),
              ElementsAre("code is padded with what is no no-op"));
  patchSlot(1, {Jmp | Jeq});
  EXPECT_THAT(signatures(), ElementsAre());
}

TEST(PaddingRule, NamesPaddingBeforeAnAlignedLoop) {
  Verdict V =
      verdictOn(22, R"(// RUN: clang --target=bpfel -O2 -falign-loops=64 -c %s
void f(volatile int *p) { *p = 1; while (*p) {} })");
  ASSERT_TRUE(V.find(FindingKind::Object));
  EXPECT_EQ(V.find(FindingKind::Object)->cause(),
            "code is padded with what is no no-op");
}

TEST_F(ObjectRules, CatchAMissingExit) {
  patchSlot(slots().size() - 1, {Alu64 | Mov});
  EXPECT_THAT(signatures(), ElementsAre("function runs off its end"));
}

TEST_F(ObjectRules, CatchOnlyAJumpAfterGotoxThatNothingReaches) {
  size_t After = slotOf("gotox") + 1;
  ASSERT_EQ(Text.JumpTables[0].Entries[0], After * SlotBytes);
  patchSlot(After, {Jmp | Ja});
  EXPECT_THAT(signatures(), ElementsAre());
  patchEntry(0);
  EXPECT_THAT(signatures(), ElementsAre("stray jump after gotox"));
}

TEST_F(ObjectRules, CodeThatTheSourceDoesNotAskForIsWrong) {
  auto With = [&](Instruction I) {
    patchSlot(0, I);
    return signatures(FindingKind::WrongCode);
  };
  EXPECT_THAT(With({Jmp | CallOp, 0, 0, 0, 7}),
              ElementsAre("call of a function that the source does not name"));
  EXPECT_THAT(With({Stx | Mem | Double, 11, 1, -8}),
              ElementsAre("invalid instruction"));
  EXPECT_THAT(With({Alu64 | Mov | FromReg, 3, 11}),
              ElementsAre("invalid instruction"));
  EXPECT_THAT(With({Ld | Absolute | Byte}), ElementsAre("invalid instruction"));
}

TEST_F(ObjectRules, CatchOnlyUndefinedSymbolsOfTheCompiler) {
  Input = must(parseCase("// RUN: clang --target=bpfel -O2 -c %s\n"
                         "extern int outside_var, other asm(\"a.b\");\n"
                         "int f(void) { return outside_var + other; }",
                         Language::C));
  Clean = must(
      BpfObject::parse(must(judgeOn(22).compiler().compile(Input)).Product));
  Bytes = Clean->bytes();
  EXPECT_THAT(signatures(), ElementsAre());
  patch(Clean->findSymbol("outside_var")->Name, "BPF.JT.0.10");
  EXPECT_THAT(signatures(), ElementsAre("undefined jump table"));
}
