// Runs each function as IR and as the object, on inputs that it searches for,
// and compares all that the world can see of the two.

#include "harness/oracles/Expectation.h"
#include "harness/oracles/Oracle.h"
#include "harness/oracles/calls/PatchSearch.h"
#include "harness/oracles/calls/RunOptions.h"
#include "harness/oracles/effects/Search.h"
#include "harness/toolchain/process/Interrupt.h"

#include "llvm/Support/Path.h"

namespace bpfhunt {

using namespace effects;

/// The budget, in steps of the IR interpreter. A case gets so much for each
/// operation of its IR and instruction of its object, up to a limit.
static constexpr uint64_t WorkPerInstruction = 10'000, LeastWork = 1'000'000,
                          MostWork = 300'000'000, StepsOfRun = 300'000;
static constexpr unsigned Patience = 400;
/// The same where a campaign or a reduction judges case after case.
static constexpr uint64_t BriefWorkPerInstruction = 20, LeastBriefWork = 10'000,
                          BriefStepsOfRun = 30'000, BriefRuns = 48;

namespace {

class EffectsChecker {
public:
  explicit EffectsChecker(Subject &S) : S(S), Made(S.Made), Sides(Made) {}
  OracleResult checkAll();

private:
  std::vector<world::Input> readInputs();
  std::vector<uint64_t> sizesOf(ArrayRef<std::string> Entries) const;
  std::string describePlace(const Difference &D);
  world::Input withArguments(const world::Input &Failing);
  void report(SearchResult &Found);
  void countCoverage();

  Subject &S;
  Artifacts &Made;
  Comparer Sides;
  OracleResult Result;
  RunCoverage Coverage;
};

} // namespace

std::vector<world::Input> EffectsChecker::readInputs() {
  std::vector<world::Input> All;
  for (const std::string &Line : Made.Input.Inputs) {
    Expected<world::Input> In = world::Input::parse(Line, Sides.Names);
    std::string Problem = In ? "" : toString(In.takeError());
    for (const std::string &Name :
         In ? ArrayRef(In->Functions) : ArrayRef<std::string>())
      if (!Sides.entry(Name))
        Problem = "the object exports no function " + Name;
    if (Problem.empty())
      All.push_back(std::move(*In));
    else
      Result.skip({"an INPUT does not fit its case",
                   "INPUT: " + Line + ": " + Problem, Outcome::Invalid});
  }
  return All;
}

/// Each entry's own code, and an equal share of what is no entry's.
std::vector<uint64_t>
EffectsChecker::sizesOf(ArrayRef<std::string> Entries) const {
  uint64_t Rest = 0;
  llvm::StringMap<uint64_t> Own;
  for (const ref::Function &F : Sides.source().Functions)
    (F.IsEntry ? Own[world::escapeName(F.Name)] : Rest) += F.Code.size();
  for (const CodeFunction &F : Made.code().Functions) {
    auto Found = Own.find(world::escapeName(F.Name));
    (Found != Own.end() ? Found->second : Rest) += F.End - F.Begin;
  }
  std::vector<uint64_t> Sizes;
  for (const std::string &Name : Entries)
    Sizes.push_back(Own[Name] + Rest / Entries.size());
  return Sizes;
}

std::string EffectsChecker::describePlace(const Difference &D) {
  auto Line = [](StringRef File, unsigned Number) {
    return formatv("{0}:{1}", llvm::sys::path::filename(File), Number).str();
  };
  std::string Text, Own;
  if (const CodeFunction *F = D.At.Function) {
    const btf::LineRecord *Last = nullptr;
    if (Made.btf())
      for (const btf::LineRecord &R : Made.btf()->Lines)
        if (R.Line && R.At.Section == F->SectionIndex &&
            F->contains(R.At.Offset / SlotBytes) &&
            R.At.Offset <= D.At.Slot * SlotBytes)
          Last = &R;
    Own = Last ? Line(Last->File, Last->Line) : "";
    if (D.Ending.Stopped == Trap::None)
      Text = "; see `" + Made.code().sectionOf(*F).Slots[D.At.Slot].print() +
             "` at " + F->place(D.At.Slot);
    Text += Own.empty() ? "" : " (" + Own + ")";
  }
  auto [File, Number] = Sides.source().Locations[D.Location];
  if (Number && Line(File, Number) != Own)
    Text += ", where the source is at " + Line(File, Number);
  return Text;
}

/// Spells out the integer arguments that the seed gave, which nobody could work
/// out without bpfhunt.
world::Input EffectsChecker::withArguments(const world::Input &Failing) {
  const Prototypes &Types = Made.ir()->Types;
  auto Type = Types.find(Failing.Functions[0]);
  if (Failing.Functions.size() > 1 || Type == Types.end() ||
      !Type->second.isScalar())
    return Failing;
  world::Input Spelled = Failing;
  world::World Outside(Failing, Sides.Names, Made.object()->isLittleEndian());
  for (auto [Index, Parameter] : llvm::enumerate(Type->second.Parameters))
    if (uint64_t Place = Sides.Names.root("arg" + Twine(Index + 1));
        !Parameter.isPointer() && !Outside.assigned(Place))
      Spelled.assign(
          {Place, 8,
           Outside.read(Place, 8, world::Sort::Integer) & Parameter.mask()});
  return Sides.isRight(*Made.object(), Spelled, StepsOfRun) ? Failing : Spelled;
}

void EffectsChecker::report(SearchResult &Found) {
  auto &[In, D] = *Found.Failure;
  if (followsFromObject(D.Ending, S.SoFar))
    return Result.skip({.Reason = "the object is malformed",
                        .Detail = D.Ending.Detail,
                        .IsAccountedFor = true});
  Finding F{.Kind = FindingKind::WrongCode,
            .Rule = D.Rule.str(),
            .Input = withArguments(In).print(Sides.Names),
            .Symbols = {D.Ending.Entered.begin(), D.Ending.Entered.end()},
            .Places = {In.Functions.back()}};
  F.Detail = "on the input `" + F.Input + "`, " + D.What + describePlace(D);
  if (D.At.Function)
    F.At = {D.At.Function->SectionIndex, D.At.Slot * SlotBytes};
  if (D.Ending.Stopped != Trap::None)
    want(F, Demand::NoSuchInstruction);
  want(F, WantedEffect{StringRef(D.What).rsplit(", and ").first.str()});
  // Only one pass inserts the casts.
  if (D.Ending.Stopped == Trap::UncastArena)
    F.Cause = F.Rule;
  if (!Verdict{Result.Findings}.find(F.signature())) {
    // The failing input comes first, since it rules out most changes.
    Found.Passed.insert(Found.Passed.begin(), In);
    uint64_t Limit = Sides.Work + MostWork / 20;
    F.Mend = findPatch(
        *Made.object(), S.Options.TriesAnyPatch, [&](const BpfObject &Changed) {
          return Sides.Work < Limit &&
                 Sides.isRight(Changed, Found.Passed, StepsOfRun);
        });
  }
  Result.add(std::move(F));
}

void EffectsChecker::countCoverage() {
  const Code &Text = Made.code();
  for (const CodeFunction &F : Text.Functions) {
    if (F.Begin == F.End)
      continue;
    ++Coverage.Functions;
    Coverage.FunctionsJudged += Sides.object().hasRun({&F, F.Begin});
    for (size_t Slot : Text.blocksOf(F)) {
      ++Coverage.Blocks;
      Coverage.BlocksRun += Sides.object().hasRun({&F, Slot});
    }
  }
}

OracleResult EffectsChecker::checkAll() {
  std::vector<world::Input> Given = readInputs();
  std::vector<std::string> Entries;
  for (const ref::Function &F : Sides.source().Functions)
    if (F.IsEntry)
      Entries.push_back(world::escapeName(F.Name));
  if (Entries.empty() && !Result.Skipped)
    return OracleResult::notApplicable(
        "the object exports no function of the source");
  auto IsGiven = [&](const std::string &Name) {
    return llvm::any_of(Given,
                        [&](auto &In) { return In.Functions[0] == Name; });
  };
  std::ranges::partition(Entries, IsGiven);
  std::vector<uint64_t> Sizes = sizesOf(Entries);
  uint64_t Total = std::accumulate(Sizes.begin(), Sizes.end(), uint64_t(1));
  bool IsBrief = S.Options.IsBrief || !Made.Input.Inputs.empty();

  Solver Z3;
  for (auto [Name, Size] : llvm::zip(Entries, Sizes)) {
    // A case that an input shows to be wrong needs no search.
    if (!Result.Findings.empty() && IsBrief && !IsGiven(Name))
      return std::move(Result);
    uint64_t Share = MostWork * Size / Total;
    Effort Limit =
        IsBrief
            ? Effort{std::min(LeastBriefWork + Size * BriefWorkPerInstruction,
                              Share),
                     IsGiven(Name) ? StepsOfRun : BriefStepsOfRun, BriefRuns, 0,
                     false}
            : Effort{std::min(LeastWork + Size * WorkPerInstruction, Share),
                     StepsOfRun, UINT64_MAX, Patience, true};
    std::vector<world::Input> Own;
    llvm::copy_if(Given, std::back_inserter(Own),
                  [&](auto &In) { return In.Functions[0] == Name; });
    SearchResult Found =
        Search(Sides, Z3, Name,
               Sides.source().HasState ? ArrayRef(Entries)
                                       : ArrayRef<std::string>(),
               Limit)
            .run(Own);
    Coverage.Inputs += Found.Judged;
    if (Found.Failure) {
      report(Found);
    } else if (!Found.Judged || !Found.Obstacle.empty()) {
      StringRef Why = !Found.Obstacle.empty() ? Found.Obstacle
                      : Found.MetUndefined
                          ? "it is undefined, or depends on a private address, "
                            "on each input that was tried"
                          : "it runs too long on each input that was tried";
      Coverage.Unjudged[Why.str()].push_back(Name);
      Result.skip(
          {.Reason = "a function is not judged in full, since " + Why.str(),
           .Detail = Name,
           .IsAccountedFor = Found.Obstacle.empty()});
    }
  }
  countCoverage();
  Result.Coverage = std::move(Coverage);
  return std::move(Result);
}

/// The optimizer lays out IR that names no target by rules that are not BPF's.
static bool isOptimizedForNoTarget(const Case &C) {
  return C.Lang == Language::IR && C.Pipeline.size() > 1 &&
         !CompileOptions(C.Pipeline.front()).TargetsBpf;
}

OracleResult judgeEffects(Subject &S) {
  const Case &C = S.Made.Input;
  if (isMachineLevel(C.Lang) || C.lacksIr())
    return OracleResult::notApplicable("there is no IR to compare with");
  bool IsAsked = !C.Inputs.empty() ||
                 llvm::is_contained(C.Oracles, "effects") ||
                 llvm::is_contained(C.Oracles, "all");
  if (!IsAsked && !C.Calls.empty() &&
      (!S.Options.IsBrief || S.SoFar.find(FindingKind::WrongCode)))
    return OracleResult::notApplicable("the case has CALL lines");
  if (!IsAsked && S.Made.code().Functions.empty())
    return OracleResult::notApplicable("the object has no code");
  if (!S.Made.ir())
    return Skip{S.Made.ir().reason()};
  if (isOptimizedForNoTarget(C) && !S.Made.ir()->NamesTarget)
    return Skip{"the IR is optimized with no target"};
  OracleResult Result = EffectsChecker(S).checkAll();
  if (interrupted())
    return Skip{"the search was interrupted"};
  // clang compiles IR without verifying it.
  if (!Result.Findings.empty() && !S.Made.frontEnd().succeeded())
    return Skip{"the IR is not valid"};
  if (!Result.Findings.empty() && S.Made.dependsOnTime())
    return Skip{"the source asks for the time of its compile"};
  return Result;
}

} // namespace bpfhunt
