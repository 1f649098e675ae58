#include "harness/machines/interpreter/Interpreter.h"

#include "harness/machines/interpreter/StandIn.h"
#include "test/unit/Testing.h"
#include "test/unit/code/Assemble.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

using namespace bpfhunt;
using namespace bpfhunt::bpf;

static constexpr Instruction Return{Jmp | Exit}, Zero{Alu64 | Mov};

static Argument bytes(StringRef Hex,
                      Argument::Form Kind = Argument::Form::Bytes) {
  return {Kind, 0, llvm::fromHex(Hex)};
}

static Execution run(ArrayRef<Instruction> Slots,
                     std::vector<Argument> Arguments = {},
                     const InterpreterOptions &Options = {}) {
  return Interpreter(assemble(Slots), true).run({"main", Arguments}, Options);
}

static bool showsByteOrder(const Instruction &I) {
  return I.isAlu() ? I.kind() == Alu32 && I.operation() == End
                   : !I.isControl() && !I.isWide();
}

TEST(Interpreter, PassesTheConformanceVectors) {
  std::string Path = sharedPath("isa/vectors.jsonl");
  if (Path.empty())
    GTEST_SKIP() << "BPFHUNT_SHARED_DIR is not set";
  std::string Lines = must(readFile(Path));
  unsigned Count = 0;
  for (StringRef Line : llvm::split(StringRef(Lines).trim(), '\n')) {
    llvm::json::Value Vector = must(llvm::json::parse(Line));
    auto Field = [&](StringRef Key) {
      return *Vector.getAsObject()->getString(Key);
    };
    SCOPED_TRACE(Field("name").str());
    Argument Memory = bytes(Field("memory"));
    Call Main{"main",
              {Memory, {Argument::Form::Integer, Memory.Memory.size()}}};
    auto Slots = decodeInstructions(llvm::fromHex(Field("code")), true);
    for (bool LittleEndian : {true, false}) {
      if (!LittleEndian && llvm::any_of(Slots, showsByteOrder))
        continue;
      Execution Run =
          Interpreter(assemble(Slots, LittleEndian), LittleEndian).run(Main);
      EXPECT_EQ(Run.Detail, "");
      EXPECT_EQ(Run.Result, std::stoull(Field("result").str(), nullptr, 16));
    }
    ++Count;
  }
  EXPECT_EQ(Count, 311u);
}

TEST(Interpreter, FollowsTheByteOrder) {
  auto Result = [](uint8_t Conversion, bool LittleEndian) {
    std::string Code =
        assemble({{Ldx | Mem | Word, 0, 1}, {Conversion, 0, 0, 0, 16}, Return},
                 LittleEndian);
    return Interpreter(Code, LittleEndian)
        .run({"main", {bytes("01020304")}})
        .Result;
  };
  EXPECT_EQ(Result(Alu32 | End, true), 0x0201u);
  EXPECT_EQ(Result(Alu32 | End | FromReg, true), 0x0102u);
  EXPECT_EQ(Result(Alu32 | End, false), 0x0403u);
  EXPECT_EQ(Result(Alu32 | End | FromReg, false), 0x0304u);
  EXPECT_EQ(Result(Alu64 | End, false), 0x0403u);
}

TEST(Interpreter, AcquiresAndReleases) {
  Execution Run = run({{Alu64 | Mov, 2, 0, 0, -2},
                       {Stx | Atomic | Byte, 1, 2, 1, StoreRelease},
                       {Stx | Atomic | Half, 0, 1, 0, LoadAcquire},
                       Return},
                      {bytes("112233")});
  EXPECT_EQ(Run.Result, 0xfe11u);
  EXPECT_THAT(Run.Buffers, testing::ElementsAre("\x11\xfe\x33"));
}

TEST(Interpreter, TrapsOutOfBounds) {
  auto Load = [](uint8_t Base, int16_t Offset) {
    return run({{Ldx | Mem | Word, 2, Base, Offset}, Zero, Return},
               {bytes("0011223344")})
        .Stopped;
  };
  EXPECT_EQ(Load(1, 1), Trap::None);
  EXPECT_EQ(Load(1, 2), Trap::PastArgument);
  EXPECT_EQ(Load(1, -1), Trap::PastArgument);
  EXPECT_EQ(Load(FramePointer, -4), Trap::None);
  EXPECT_EQ(Load(FramePointer, -3), Trap::OutOfBounds);
  EXPECT_EQ(run({Zero, {Ldx | Mem | Word}, Return}).Stopped, Trap::OutOfBounds);
}

TEST(Interpreter, TrapsBadControlFlow) {
  EXPECT_EQ(run({Zero, {Jmp | Ja, 0, 0, 1}, Return}).Stopped, Trap::BadJump);
  EXPECT_EQ(run({{Jmp | Ja, 0, 0, 1}, {Ld | Double}, {}, Return}).Stopped,
            Trap::BadJump);
  EXPECT_EQ(run({Zero, {Jmp | Ja | FromReg}, Return}).Stopped, Trap::BadJump);
  EXPECT_EQ(run({Zero, {Jmp | CallOp | FromReg}, Return}).Stopped,
            Trap::BadCall);
  EXPECT_EQ(run({Zero}).Stopped, Trap::RanOffEnd);
  EXPECT_EQ(run({{Jmp | Ja, 0, 0, -1}}, {}, {.MaxSteps = 99}).Stopped,
            Trap::OutOfSteps);
  EXPECT_EQ(run({{Jmp | CallOp, 0, LocalCall, 0, -1}}).Stopped,
            Trap::DeepCalls);
  EXPECT_EQ(run({{Alu64 | Mov, FramePointer}, Return}).Stopped,
            Trap::BadInstruction);
}

TEST(Interpreter, TrapsWhatTheCpuLacks) {
  std::pair<Instruction, unsigned> Samples[] = {{{Jmp | Jlt}, 2},
                                                {{Jmp32 | Jeq}, 3},
                                                {{Jmp32 | Ja}, 4},
                                                {{Alu64 | Div, 0, 0, 1, 2}, 4}};
  for (auto [I, Cpu] : Samples) {
    EXPECT_EQ(run({Zero, I, Return}, {}, {.Cpu = Cpu}).Stopped, Trap::None);
    EXPECT_EQ(run({Zero, I, Return}, {}, {.Cpu = Cpu - 1}).Stopped,
              Trap::WrongCpu);
  }
}

TEST(Interpreter, TrapsOnlyGarbageThatMatters) {
  Instruction Unwritten{Ldx | Mem | Word, 0, FramePointer, -8};
  EXPECT_EQ(run({Unwritten, Return}).Stopped, Trap::UnwrittenStack);
  // One field of an unwritten word is set, then read.
  Execution Merged = run({Unwritten,
                          {Alu32 | And, 0, 0, 0, ~0xf},
                          {Alu32 | Or, 0, 0, 0, 5},
                          {Alu32 | And, 0, 0, 0, 0xf},
                          Return});
  EXPECT_EQ(Merged.Stopped, Trap::None);
  EXPECT_EQ(Merged.Result, 5u);

  auto KeepAcrossCall = [](uint8_t Register) {
    return run({{Alu64 | Mov, Register, 0, 0, 7},
                {Jmp | CallOp, 0, LocalCall, 0, 2},
                {Alu64 | Mov | FromReg, 0, Register},
                Return,
                Zero,
                Return})
        .Stopped;
  };
  EXPECT_EQ(KeepAcrossCall(5), Trap::ClobberedRegister);
  EXPECT_EQ(KeepAcrossCall(6), Trap::None);
}

TEST(Interpreter, WantsArenaPointersCast) {
  Instruction Cast{Alu64 | Mov | FromReg, 1, 1, 1, 1};
  Instruction Load{Ldx | Mem | Byte, 0, 1};
  Argument InArena = bytes("2a", Argument::Form::Arena);
  EXPECT_EQ(run({Cast, Load, Return}, {InArena}).Result, 42u);
  EXPECT_EQ(run({Load, Return}, {InArena}).Stopped, Trap::UncastArena);
}

TEST(Interpreter, ObservesOnlyWhatAPrototypeHas) {
  Prototypes Types{{helperName(7), {{}, {{ValueType::Form::Integer, 8}}}}};
  Instruction Slots[] = {
      {Alu64 | Mov, 1, 0, 0, 0x1234}, {Jmp | CallOp, 0, 0, 0, 7}, Return};
  StandIn Value("helper 7");
  Value.observe(0x34);
  Execution Run = run(Slots, {}, {.Types = &Types});
  EXPECT_EQ(Run.Detail, "");
  EXPECT_EQ(Run.Result, Value.result());
  EXPECT_EQ(run(Slots).Stopped, Trap::UnknownCallee);
}

TEST(Interpreter, SurvivesDamagedObjects) {
  Case C = must(parseCase(R"(// RUN: clang --target=bpfel -O1 -mcpu=v4 -c %s
    int g[4], *p = &g[1], __attribute__((address_space(1))) a;
    __attribute__((noinline)) int h(int x) { return *p + a + x; }
    int f(int x) {
      static void *t[] = {&&l, &&m};
      goto *t[x & 1];
      l: x += h(x);
      m: return __sync_fetch_and_add(&g[x & 3], x);
    })",
                          Language::C));
  std::string Bytes = must(judgeOn(22).compiler().compile(C)).Product;
  StandIn Random("seed");
  std::set<Trap> Seen;
  for (unsigned Round = 0; Round < 3000; ++Round) {
    std::string Damaged = Bytes;
    for (unsigned Count = 0; Count < 3; ++Count) {
      Random.observe(0);
      Damaged[Random.result() % Bytes.size()] = Random.result() >> 56;
    }
    if (auto Object = llvm::expectedToOptional(BpfObject::parse(Damaged)))
      Seen.insert(
          Interpreter(**Object).run({"f", {{}}}, {.MaxSteps = 1000}).Stopped);
  }
  EXPECT_THAT(Seen, testing::IsSupersetOf({Trap::None, Trap::OutOfBounds,
                                           Trap::BadJump, Trap::BadInstruction,
                                           Trap::LoaderInstruction}));
}
