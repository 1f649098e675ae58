#include "harness/oracles/effects/Comparer.h"

#include "harness/machines/reference/Translate.h"

#include "llvm/ADT/SmallVectorExtras.h"

namespace bpfhunt::effects {

/// What a run costs before its first step.
static constexpr uint64_t StepsToStart = 100;

static bool returnsTwoWords(const ref::Module &M) {
  auto IsWide = [](const ref::Signature &Type) {
    return Type.Results.size() > 1 ||
           (!Type.Results.empty() && Type.Results[0].Width > 64);
  };
  return llvm::any_of(M.Functions, [&](auto &F) { return IsWide(F.Type); }) ||
         llvm::any_of(M.Calls, [&](auto &Site) { return IsWide(Site.Type); });
}

Comparer::Comparer(Artifacts &Made)
    : Made(Made), Source(ref::translate(
                      *Made.ir(), *Made.object(), Image(*Made.object()), Names,
                      Made.Input.Lang == Language::C && !Made.Options.IsCxx)),
      Reference(Source),
      // An object from elsewhere may have a convention that the toolchain
      // lacks.
      Options{.StackArguments = Made.Input.Object ||
                                Made.supports(Capability::StackArguments),
              .TwoWordResults =
                  (Made.Input.Object && returnsTwoWords(Source)) ||
                  Made.supports(Capability::TwoWordResults)},
      Types(Source.AsksLoader && Made.btf() ? &*Made.btf() : nullptr),
      Object(*Made.object(), Types, Source, Reference, Options) {
  for (const ref::Function &F : Source.Functions)
    if (F.IsEntry)
      Entries[world::escapeName(F.Name)] = &F;
  std::set<uint64_t> Seen;
  for (const ref::Value &V : Source.Constants)
    Seen.insert(int32_t(V.Number));
  for (const std::vector<Operation> &Section : Object.image().Operations)
    for (const Operation &Op : Section)
      if (Op.StartsInstruction && Op.branchDistance() && !Op.usesSrc() &&
          Seen.insert(Op.Imm).second)
        OwnNumbers.push_back(Op.Imm);
}

Trial Comparer::runOnce(Replayer &With, const world::Input &In,
                        uint64_t MaxSteps, unsigned Answer) {
  auto Functions = llvm::map_to_vector(
      In.Functions, [&](const std::string &Name) { return entry(Name); });
  world::World Outside(In, Names, Source.LittleEndian);
  const ref::Run &Run = Reference.run(Functions, Outside, MaxSteps, Answer);
  Work += StepsToStart + Run.Steps + In.Assignments.size() * 4;
  Trial Result{.Reference = &Run, .Obstacle = Run.Obstacle};
  if (Run.End != ref::Run::Ending::Finished)
    return Result;
  Replayed Done = With.replay(Functions, Run, Outside);
  Work += Done.Steps / 2;
  Result.IsJudged = Done.Obstacle.empty();
  Result.Obstacle = Done.Obstacle;
  Result.Fault = std::move(Done.Differs);
  Result.RanNewCode = Done.RanNewCode;
  return Result;
}

/// An answer that leads to undefined behaviour is one that the source does not
/// count on.
void Comparer::tryOtherGuesses(const world::Input &In, uint64_t MaxSteps,
                               Trial &First) {
  bool IsRight = false, IsFirm = true;
  for (unsigned Answer = 1; Answer < ref::GuessAnswers; ++Answer) {
    Trial Other = runOnce(Object, In, MaxSteps, Answer);
    IsRight |= Other.IsJudged && !Other.Fault;
    IsFirm &= Other.IsJudged
                  ? Other.Fault && Other.Fault->What == First.Fault->What
                  : Other.Reference->End == ref::Run::Ending::Undefined;
  }
  runOnce(Object, In, MaxSteps, 0);
  if (IsFirm)
    return;
  First.Fault.reset();
  First.IsJudged = IsRight;
  First.Obstacle =
      IsRight ? "" : "it depends on answers that the compiler is free to give";
}

/// IR may fold a plain load of a constant. C may not if the constant is
/// volatile, unless the source has cast that away, which the front end can
/// tell.
bool Comparer::sourceKeepsQualifiers() {
  if (Made.Input.Lang != Language::C)
    return false;
  if (!KeepsQualifiers) {
    Case Strict = Made.Input;
    std::vector<std::string> &Flags = Strict.Pipeline.front().Flags;
    llvm::erase(Flags, "-w");
    llvm::append_values(Flags, "-Wno-everything", "-Wsystem-headers",
                        "-Werror=cast-qual", "-Werror=pointer-to-int-cast",
                        "-Werror=incompatible-pointer-types");
    KeepsQualifiers = !Made.ir()->Uses.hasAny(ir::IntegerAsPointer) &&
                      Made.variant(std::move(Strict)).frontEnd().succeeded();
  }
  return *KeepsQualifiers;
}

Trial Comparer::run(const world::Input &In, uint64_t MaxSteps) {
  Trial Result = runOnce(Object, In, MaxSteps, 0);
  if (!Result.Fault)
    return Result;
  const ref::Run &Run = *Result.Reference;
  StringRef Excuse = Run.Doubt;
  if (Excuse.empty() && Run.DropsVolatile && !sourceKeepsQualifiers())
    Excuse = "the source may read a volatile constant as a plain one";
  if (Excuse.empty() && Run.Guessed)
    tryOtherGuesses(In, MaxSteps, Result);
  if (!Excuse.empty()) {
    Result.Fault.reset();
    Result.IsJudged = false;
    Result.Obstacle = Excuse;
  }
  return Result;
}

bool Comparer::isRight(const BpfObject &Other, ArrayRef<world::Input> All,
                       uint64_t MaxSteps) {
  Replayer Changed(Other, Types, Source, Reference, Options);
  return llvm::all_of(All, [&](const world::Input &In) {
    Trial Result = runOnce(Changed, In, MaxSteps, 0);
    return Result.IsJudged && !Result.Fault;
  });
}

} // namespace bpfhunt::effects
