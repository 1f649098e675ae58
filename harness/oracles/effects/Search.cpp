#include "harness/oracles/effects/Search.h"

#include "harness/toolchain/process/Interrupt.h"

namespace bpfhunt::effects {

using ref::Term;
using ref::TermId;
using world::mix;
using Ending = ref::Run::Ending;

static constexpr unsigned MaxRepairs = 6, FirstSeeds = 4, MaxValues = 1024,
                          MaxDictionary = 512, MaxPassed = 16,
                          AmpleCorpus = 400, NudgesOfRun = 8;
/// How often a goal is aimed at, by urgency, and how often with the solver.
static constexpr unsigned MaxTries[] = {12, 4, 2}, MaxSolverTries = 2;
/// Each of the first passes through a comparison is a goal of its own, since
/// the compiler may have unrolled its loop.
static constexpr unsigned DistinctPasses = 128, PassesWithBoundaries = 8;

namespace {
/// How the operands of a comparison stand.
enum Relation : uint64_t {
  Same = 2,
  OneAbove,
  OneBelow,
  FirstNegative,
  SecondNegative,
  SameLowHalf,
  Apart,
};
} // namespace

static Relation relationOf(const Term &A, const Term &B) {
  uint64_t Distance = (A.Number - B.Number) & ref::maskOf(A.Width);
  if (Distance <= 1 || Distance == ref::maskOf(A.Width))
    return !Distance ? Same : Distance == 1 ? OneAbove : OneBelow;
  if ((A.Number ^ B.Number) >> (A.Width - 1))
    return A.Number > B.Number ? FirstNegative : SecondNegative;
  return uint32_t(Distance) ? Apart : SameLowHalf;
}

Search::Search(Comparer &Sides, Solver &Z3, std::string Function,
               ArrayRef<std::string> Others, Effort Limit)
    : Sides(Sides), Z3(Z3), Function(std::move(Function)), Others(Others),
      Limit(Limit), WorkBefore(Sides.Work) {}

bool Search::isOver() const {
  return Result.Failure || interrupted() || Runs >= Limit.MostRuns ||
         Sides.Work - WorkBefore >= Limit.Work;
}

/// Gives in \p Keys one for each comparison.
bool Search::noteFeatures(const Trial &Done, std::vector<Key> &Keys) {
  const ref::Run &Run = *Done.Reference;
  llvm::DenseMap<uint64_t, unsigned> Passes;
  bool IsNew = Done.RanNewCode || Corpus.empty();
  // A fault shows only on a path that goes on to use what it spoils.
  uint64_t LastCall = 0;
  for (const world::Event &E : Run.Trace.Events)
    LastCall =
        E.What == world::Event::Kind::Call ? E.Location + E.Address : LastCall;
  for (const ref::Comparison &C : Run.Comparisons) {
    const Term &T = Run.Log[C.Term];
    if (Done.IsJudged && Corpus.size() < AmpleCorpus)
      IsNew |=
          Reached
              .insert(mix(mix(C.Site, T.Number),
                          mix(LastCall,
                              std::min(Passes.lookup(mix(C.Site, C.Context)),
                                       2u))) /
                      2)
              .second;
    uint64_t InContext = mix(C.Site, C.Context);
    unsigned Pass = Passes[InContext]++;
    auto KeyUpTo = [&](unsigned Distinct) {
      return mix(InContext,
                 Pass < Distinct ? Pass : Distinct + llvm::bit_width(Pass));
    };
    Keys.push_back({KeyUpTo(DistinctPasses), KeyUpTo(PassesWithBoundaries)});
    for (uint64_t Feature :
         {mix(C.Site, T.Number), mix(Keys.back().OfResult, T.Number),
          mix(Keys.back().OfBoundary, relationOf(Run.Log[T.A], Run.Log[T.B]))})
      IsNew |= Done.IsJudged ? Reached.insert(Feature / 2).second
                             : !Reached.contains(Feature / 2) &&
                                   Glimpsed.insert(Feature / 2).second;
  }
  Sides.Work += Keys.size() * 3;
  return IsNew;
}

void Search::aimAt(const ref::Run &Run, size_t Index, Key Pass) {
  const ref::Comparison &C = Run.Comparisons[Index];
  const Term &T = Run.Log[C.Term], &A = Run.Log[T.A], &B = Run.Log[T.B];
  auto IsOpen = [&](uint64_t Goal, unsigned Most) {
    return !Reached.contains(Goal / 2) && Tries[Goal / 2]++ < Most;
  };
  auto Aim = [&](unsigned Urgency, uint64_t Goal, uint64_t Distance) {
    Sides.Work += 10;
    std::optional<Assignments> Changes =
        Inverter(Run.Log, Pinned, Sides.Names, draw())
            .separate(C.Term, Distance);
    if (Changes)
      Attempts[Urgency].push_back(
          {Corpus.size() - 1, std::move(*Changes), Goal / 2});
    return Changes.has_value();
  };

  uint64_t Goals[] = {mix(C.Site, !T.Number), mix(Pass.OfResult, !T.Number)};
  for (auto [Urgency, Goal] : llvm::enumerate(Goals)) {
    if (!IsOpen(Goal, MaxTries[Urgency]))
      continue;
    for (int Distance : {0, 1, -1})
      if (holdsAt(T.Code, Distance) != bool(T.Number) &&
          Aim(Urgency, Goal, Distance))
        break;
    if (Limit.UsesSolver && IsOpen(~Goal, MaxSolverTries))
      Hard.insert(Urgency ? Hard.end() : Hard.begin(),
                  {Corpus.size() - 1, Index, Goal / 2});
    for (const Term *Operand : {&A, &B})
      if (Operand->Code == ref::Opcode::Constant &&
          Dictionary.size() < MaxDictionary)
        Dictionary.push_back(Operand->Number);
    break;
  }

  if (A.Width == 1 || A.Expected >= world::Sort::Pointer)
    return;
  uint64_t Sign = uint64_t(1) << (A.Width - 1);
  std::pair<Relation, uint64_t> Boundaries[] = {
      {Same, 0},
      {OneAbove, 1},
      {OneBelow, -1},
      {B.Number & Sign ? SecondNegative : FirstNegative, Sign},
      {A.Number & Sign ? FirstNegative : SecondNegative, Sign},
      {SameLowHalf, uint64_t(1) << 32}};
  for (auto [Wanted, Distance] : ArrayRef(Boundaries).drop_back(A.Width <= 32))
    if (IsOpen(mix(Pass.OfBoundary, Wanted), MaxTries[2]))
      Aim(2, mix(Pass.OfBoundary, Wanted), Distance);
}

void Search::keep(const world::Input &In, const ref::Run &Run,
                  ArrayRef<Key> Keys) {
  Known &New = Corpus.emplace_back(In);
  // Terms come after their operands, so one pass backwards finds all that the
  // branches depend on.
  std::vector<bool> Decides(Run.Log.size());
  for (TermId Id : Run.Path)
    Decides[Id] = true;
  for (TermId Id = Run.Log.size(); Id--;) {
    const Term &T = Run.Log[Id];
    for (TermId Operand : {T.A, T.B, T.C})
      Decides[Operand] = Decides[Operand] || Decides[Id];
  }
  for (TermId Id = 0; Id < Run.Log.size(); ++Id) {
    const Term &T = Run.Log[Id];
    if (T.IsBase)
      Pinned.insert(T.Place);
    if (T.Code != ref::Opcode::Input || New.Values.size() == MaxValues)
      continue;
    if (Decides[Id] || T.IsBase)
      New.Deciding.push_back(New.Values.size());
    New.Values.push_back(T);
  }
  Sides.Work += Run.Log.size() / 4 + Keys.size() * 4;
  for (auto [Index, Pass] : llvm::enumerate(Keys))
    aimAt(Run, Index, Pass);
}

/// A context holds the start of a packet in 32 bits, and its end in the
/// next 32. Whether \p In had to change for that.
bool Search::placePacket(world::Input &In, const ref::Run &Run) {
  size_t Before = PacketFields.size();
  PacketFields.insert(Run.PacketFields.begin(), Run.PacketFields.end());
  if (PacketFields.size() == Before)
    return false;
  for (const world::Assignment &Field : freshInput().Assignments)
    In.assign(Field);
  return true;
}

world::Input Search::freshInput() {
  world::Input In{{Function}, Seeds++};
  uint64_t Length = draw() % 4 ? 1024 : draw() % 128;
  for (uint64_t Place : PacketFields) {
    bool IsEnd =
        PacketFields.contains(Place - 4) && !PacketFields.contains(Place - 8);
    In.assign({Place, 4, world::PacketStart + (IsEnd ? Length : 0)});
    if (IsEnd)
      Pinned.erase(Place);
    else
      Pinned.insert(Place);
  }
  return In;
}

/// Changes what made \p Run undefined or long. False if no input did.
bool Search::repair(world::Input &In, const ref::Run &Run, unsigned Try) {
  if (const Term &Base = Run.Log[Run.Log.baseOf(Run.Culprit)];
      Run.Wanted >= world::Sort::Pointer && Base.Code == ref::Opcode::Input &&
      Base.Width == 64) {
    uint64_t Pointer =
        world::World::pointerAt(Base.Place, Run.Wanted, Sides.Names);
    if (Pointer != Base.Number) {
      In.assign(Base.as(Pointer));
      return true;
    }
  }
  std::vector<TermId> Inputs = Run.Log.inputsOf(Run.Culprit);
  std::erase_if(Inputs, [&](TermId Id) {
    return Run.Log[Id].IsBase || Run.Log[Id].Expected >= world::Sort::Pointer;
  });
  if (Inputs.empty())
    return false;
  // Small numbers seldom overflow or leave an array.
  if (Try % 2 == 0)
    Inputs = {Inputs[draw() % Inputs.size()]};
  for (TermId Id : Inputs)
    In.assign(Run.Log[Id].as(
        draw() %
        (Run.Log[Id].Expected == world::Sort::Flag || Try > 2 ? 2 : 8)));
  return true;
}

void Search::fail(world::Input In, Difference Fault) {
  auto Keep = [&](world::Input Less) {
    Trial Again = Sides.run(Less, Limit.StepsOfRun);
    if (!Again.Fault || Again.Fault->Rule != Fault.Rule)
      return false;
    In = std::move(Less);
    Fault = std::move(*Again.Fault);
    return true;
  };
  for (size_t Index = In.Functions.size();
       Index-- && In.Functions.size() > 1;) {
    world::Input Less = In;
    Less.Functions.erase(Less.Functions.begin() + Index);
    Keep(std::move(Less));
  }
  for (size_t Chunk = llvm::bit_ceil(In.Assignments.size()); Chunk; Chunk /= 2)
    for (size_t End = In.Assignments.size(); End; End -= std::min(Chunk, End)) {
      world::Input Less = In;
      Less.Assignments.erase(Less.Assignments.begin() +
                                 (End - std::min(Chunk, End)),
                             Less.Assignments.begin() + End);
      Keep(std::move(Less));
    }
  Result.Failure.emplace(std::move(In), std::move(Fault));
}

/// Whether two of its pointers lead to one object. If their types forbid that,
/// the input is at fault and not the source.
static bool sharesObjects(const ref::Run &Run) {
  std::map<uint64_t, uint64_t> PlaceOf;
  for (TermId Id = 0; Id < Run.Log.size(); ++Id)
    if (const Term &T = Run.Log[Id];
        T.Expected >= world::Sort::Pointer && T.Number &&
        PlaceOf.try_emplace(T.Number >> 32, T.Place).first->second != T.Place)
      return true;
  return false;
}

bool Search::explore(world::Input In) {
  bool IsAnyNew = false;
  for (unsigned Try = 0; Try <= MaxRepairs; ++Try) {
    ++Runs;
    Trial Done = Sides.run(In, Limit.StepsOfRun);
    const ref::Run &Run = *Done.Reference;
    Result.Judged += Done.IsJudged;
    if (Done.Fault) {
      fail(std::move(In), std::move(*Done.Fault));
      return true;
    }
    if (Result.Obstacle.empty() && !Done.Obstacle.empty() &&
        !sharesObjects(Run))
      Result.Obstacle = Done.Obstacle;
    Result.MetUndefined |= Run.End == Ending::Undefined;
    if (placePacket(In, Run))
      continue;
    if (std::vector<Key> Keys; noteFeatures(Done, Keys)) {
      IsAnyNew = true;
      keep(In, Run, Keys);
      if (Done.IsJudged && Result.Passed.size() < MaxPassed)
        Result.Passed.push_back(In);
    }
    if ((Run.End != Ending::Undefined && Run.End != Ending::TooLong) ||
        isOver() || !repair(In, Run, Try))
      break;
  }
  return IsAnyNew;
}

void Search::solve(const Resisting &Goal) {
  world::Input In = Corpus[Goal.Parent].In;
  const ref::Run &Run = *Sides.run(In, Limit.StepsOfRun).Reference;
  std::optional<Assignments> Changes =
      Z3.flip(Run, Run.Comparisons[Goal.Comparison], Pinned,
              Sides.source().LittleEndian, Sides.Work);
  if (!Changes)
    return;
  for (const world::Assignment &Change : *Changes)
    In.assign(Change);
  explore(std::move(In));
}

/// Moves comparisons of a known path to their boundaries, one or two at a time.
/// A goal is met on the first path that has it, which may end too early to show
/// a fault.
bool Search::nudge(world::Input Parent) {
  const ref::Run &Run = *Sides.run(Parent, Limit.StepsOfRun).Reference;
  std::vector<world::Input> Children;
  for (size_t Left = std::min<size_t>(NudgesOfRun, Run.Comparisons.size());
       Left--;) {
    world::Input &Child = Children.emplace_back(Parent);
    for (unsigned Count = 1 + (draw() % 4 == 0); Count--;) {
      TermId Which = Run.Comparisons[draw() % Run.Comparisons.size()].Term;
      for (const world::Assignment &Change :
           Inverter(Run.Log, Pinned, Sides.Names, draw())
               .separate(Which, draw() % 3 - 1)
               .value_or(Assignments()))
        Child.assign(Change);
    }
  }
  bool IsNew = false;
  for (world::Input &Child : Children)
    IsNew |= !isOver() && explore(std::move(Child));
  return IsNew;
}

world::Input Search::mutate(const Known &Parent) {
  world::Input In = Parent.In;
  if (!Others.empty() && In.Functions.size() < 4 && draw() % 8 == 0)
    In.Functions.push_back(draw() % 2 ? Function
                                      : Others[draw() % Others.size()]);
  if (draw() % 2) {
    // The same path, with other values.
    for (uint32_t Index : Parent.Deciding)
      In.assign(Parent.Values[Index].as(Parent.Values[Index].Number));
    In.Seed = Seeds++;
  }
  for (uint64_t Count = Parent.Values.empty() ? 0 : draw() % 4; Count--;) {
    const Term &T = Parent.Values[draw() % Parent.Values.size()],
               &Other = Parent.Values[draw() % Parent.Values.size()];
    if (T.Expected >= world::Sort::Pointer || Pinned.contains(T.Place)) {
      // Two pointers may lead to one object, unless the source says not.
      if (Other.Expected == T.Expected && T.Expected >= world::Sort::Pointer &&
          !Sides.source().HasRestrict)
        In.assign(T.as(Other.Number +
                       (draw() % 2 || !Other.Number ? 0 : 1 << draw() % 5)));
    } else if (T.Expected == world::Sort::Flag) {
      In.assign(T.as(!T.Number));
    } else if (uint64_t How = draw() % 8; How == 0 && !Dictionary.empty()) {
      In.assign(T.as(Dictionary[draw() % Dictionary.size()] + draw() % 3 - 1));
    } else if (ArrayRef<uint64_t> Own = Sides.numbersOfObject();
               How == 3 && !Own.empty()) {
      In.assign(T.as(Own[draw() % Own.size()]));
    } else {
      In.assign(T.as(How == 1   ? Other.Number
                     : How == 2 ? T.Number ^ uint64_t(1) << draw() % T.Width
                                : world::tellingNumber(draw(), T.Width)));
    }
  }
  return In;
}

SearchResult Search::run(ArrayRef<world::Input> Given) {
  for (const world::Input &In : Given)
    if (!Result.Failure)
      explore(In);
  while (Seeds < FirstSeeds && !isOver())
    explore(freshInput());
  for (unsigned Idle = 0, Turn = 0; !isOver(); ++Turn) {
    auto *Due = llvm::find_if(Attempts, [](auto &All) { return !All.empty(); });
    bool IsNew = false;
    // Random inputs and the solver have their turns even if goals never run
    // out.
    if (!Hard.empty() && Due != Attempts.begin() &&
        (Due == Attempts.end() || Turn % 256 == 255)) {
      Resisting Goal = Hard.front();
      Hard.pop_front();
      if (!Reached.contains(Goal.Goal))
        solve(Goal);
    } else if (Due != Attempts.end() && Turn % 8 != 7) {
      Attempt Next = std::move(Due->front());
      Due->pop_front();
      if (Reached.contains(Next.Goal)) {
        --Turn;
        continue;
      }
      world::Input In = Corpus[Next.Parent].In;
      for (const world::Assignment &Change : Next.Changes)
        In.assign(Change);
      IsNew = explore(std::move(In));
    } else if (++Idle > Limit.Patience + Corpus.size() * 4 &&
               Due == Attempts.end()) {
      break;
    } else if (!Corpus.empty() && Due == Attempts.end() && draw() % 3 == 0) {
      IsNew = nudge(mutate(Corpus[draw() % Corpus.size()]));
    } else {
      IsNew = explore(Corpus.empty() || draw() % 8 == 0
                          ? freshInput()
                          : mutate(Corpus[draw() % Corpus.size()]));
    }
    Idle *= !IsNew;
  }
  return std::move(Result);
}

} // namespace bpfhunt::effects
