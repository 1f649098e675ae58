// The generators' evaluator knows what each CALL returns without any IR, and so
// checks the IR interpreter from outside.

#include "generators/Generator.h"
#include "harness/machines/interpreter/StandIn.h"
#include "harness/machines/reference/Executor.h"
#include "harness/machines/reference/Translate.h"
#include "harness/toolchain/Probes.h"
#include "test/unit/Testing.h"

namespace bpfhunt {
namespace {

/// Runs CALL lines on the IR of a case alone.
class CallRunner {
public:
  CallRunner(const ir::Program &Source, const BpfObject &Empty)
      : Source(Source),
        M(ref::translate(Source, Empty, Image(Empty), Names, /*IsC=*/true)),
        Reference(M) {
    // A stand-in writes no memory, and calls nothing.
    for (ref::CallSite &Site : M.Calls) {
      Site.Type.MayCallBack = false;
      for (ref::Passing &Parameter : Site.Type.Parameters)
        Parameter.MayWrite = false;
    }
  }

  /// Each run learns the arguments of one more stand-in, and so its result.
  const ref::Run &run(const Call &C) {
    constexpr uint64_t MaxSteps = 10'000'000;
    const ref::Function *F = &*llvm::find_if(
        M.Functions, [&](auto &Each) { return Each.Name == C.Function; });
    world::Input In = inputFor(C);
    for (size_t Answered = 0;; ++Answered) {
      world::World Outside(In, Names, M.LittleEndian);
      const ref::Run &Run = Reference.run(F, Outside, MaxSteps);
      if (!answerCall(Run, Answered, In))
        return Run;
    }
  }

private:
  world::Input inputFor(const Call &C) {
    // The evaluator's system has all that the source asks about.
    world::Input In;
    for (StringRef Root : M.Texts)
      if (Root.starts_with("exists."))
        In.Assignments.push_back({Names.root(Root), 8, 1});
    for (auto [Index, A] : llvm::enumerate(C.Arguments)) {
      uint64_t Place = Names.root("arg" + Twine(Index + 1));
      uint64_t Value =
          A.Kind == Argument::Form::Integer
              ? Source.Types.at(C.Function).Parameters[Index].passed(A.Value)
              : world::World::pointerAt(Place,
                                        A.Kind == Argument::Form::Arena
                                            ? world::Sort::ArenaPointer
                                            : world::Sort::Pointer,
                                        Names);
      In.Assignments.push_back({Place, 8, Value});
      for (auto [Offset, Byte] : llvm::enumerate(A.Memory))
        In.Assignments.push_back({Value + Offset, 1, uint8_t(Byte)});
    }
    return In;
  }

  bool answerCall(const ref::Run &Run, size_t Number, world::Input &In) {
    std::map<uint64_t, unsigned> Counts;
    for (const world::Event &E : Run.Trace.Events) {
      if (E.What != world::Event::Kind::Call)
        continue;
      unsigned Count = ++Counts[E.Address];
      if (Number--)
        continue;
      std::string Name = Reference.calleeAt(E.Address).Name;
      std::string Symbol =
          E.Address <= MaxHelperNumber ? helperName(E.Address) : Name;
      const Prototype &Type = Source.Types.at(Symbol);
      StandIn Value(Symbol);
      for (auto [Parameter, W] : llvm::zip(Type.Parameters, E.Words))
        Value.observe(Parameter.observed(W.Known ? W.Value : 1));
      In.Assignments.push_back({Names.root(Name + "#" + Twine(Count)), 8,
                                Type.Result.isPointer() ? 0 : Value.result()});
      In.Assignments.push_back(
          {Names.root(Name + "#" + Twine(Count) + ".taken"), 8, 0});
      return true;
    }
    return false;
  }

  const ir::Program &Source;
  world::Places Names;
  ref::Module M;
  ref::Executor Reference;
};

} // namespace

static std::unique_ptr<BpfObject> emptyObject(StringRef Target) {
  Case C = must(parseCase(
      ("// RUN: clang --target=" + Target + " -c %s\n").str(), Language::C));
  return must(
      BpfObject::parse(must(judgeOn(22).compiler().compile(C)).Product));
}

/// BPFHUNT_PROGRAMS sets how many programs have to agree.
TEST(IrInterpreter, AgreesWithTheEvaluator) {
  unsigned Wanted = 300, Agreed = 0;
  StringRef(std::getenv("BPFHUNT_PROGRAMS")).getAsInteger(10, Wanted);
  Capabilities Can = must(probeAll(must(findToolchain("22"))));
  std::vector Families =
      must(selectFamilies({"exec", "goto", "ir", "core"}, Can));
  std::unique_ptr<BpfObject> Empty[] = {emptyObject("bpfel"),
                                        emptyObject("bpfeb")};
  std::map<std::string, unsigned> Unsupported;
  unsigned Programs = 0;
  for (uint64_t Number = 0; Agreed < Wanted && Programs < 2 * Wanted;
       ++Number) {
    Drawn Draw = drawCase(Families, /*Seed=*/1, Number);
    Case Input = must(Draw.From->Generate(Draw.Source, Can)).Input;
    Artifacts Made(Input, judgeOn(22).compiler());
    if (Input.Calls.empty() || !Made.ir())
      continue;
    // The world chooses type ids and the values of relocated enumerators.
    if (Made.ir()->hasIntrinsic("llvm.bpf.preserve.enum.value") ||
        Made.ir()->hasIntrinsic("llvm.bpf.btf.type.id"))
      continue;
    ++Programs;
    CallRunner Runner(*Made.ir(), *Empty[Input.options().IsBigEndian]);
    Agreed += llvm::all_of(Input.Calls, [&](const Call &C) {
      const ref::Run &Run = Runner.run(C);
      if (Run.End == ref::Run::Ending::Unsupported) {
        ++Unsupported[Run.Obstacle.str()];
        return false;
      }
      const world::Event &Last = Run.Trace.Events.back();
      uint64_t Mask = Made.ir()->Types.at(C.Function).Result.mask();
      bool Agrees = Run.End == ref::Run::Ending::Finished &&
                    Last.Words.size() == 1 &&
                    (Last.Words[0].Known & Mask) == Mask &&
                    !((Last.Words[0].Value ^ *C.Result) & Mask);
      EXPECT_TRUE(Agrees) << "case " << Number << ", " << printCall(C)
                          << ", ending " << int(Run.End) << "\n"
                          << Input.text();
      return Agrees;
    });
  }
  llvm::outs() << Agreed << " of " << Programs << " programs agree\n";
  for (const auto &[Reason, Count] : Unsupported)
    llvm::outs() << Count << " are left, since " << Reason << "\n";
  EXPECT_EQ(Agreed, Wanted);
}

} // namespace bpfhunt
