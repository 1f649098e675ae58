// Calls within the program, and those between it and the world.

#include "harness/machines/interpreter/Image.h"
#include "harness/machines/reference/Executor.h"

#include "llvm/Support/SaveAndRestore.h"

namespace bpfhunt::ref {

using world::Event;
using world::Word;

static constexpr uint64_t MaxObservedBytes = 4096, MaxFilledBytes = 512,
                          MaxCallbacks = 32, UsualCallbacks = 3;
static constexpr unsigned ObservedLevels = 2, MaxInnerPointers = 16;
/// Deeper calls do not count as another context for the search.
static constexpr unsigned ContextDepth = 8;

const world::Helper &Executor::calleeAt(uint64_t Address) {
  auto [Found, IsNew] = Callees.try_emplace(Address);
  if (IsNew)
    Found->second = Address <= UINT32_MAX ? world::describeHelper(Address)
                                          : world::Helper{"indirect"};
  return Found->second;
}

/// The registers that hold \p Number. Two are in the order of memory.
static SmallVector<uint64_t, 2> registersOf(Bits Number, unsigned Width,
                                            bool LittleEndian) {
  uint64_t Low = Number, High = Number >> 64;
  if (Width <= 64)
    return {Low};
  return {LittleEndian ? Low : High, LittleEndian ? High : Low};
}

static Bits extended(Bits Number, const Passing &Type) {
  return Type.Extend == Passing::Extension::Sign ? signedOf(Number, Type.Width)
                                                 : Number;
}

Executor::Values Executor::inputsFor(ArrayRef<Passing> Types,
                                     function_ref<std::string(unsigned)> NameOf,
                                     std::vector<Word> &Words) {
  Values All;
  for (const Passing &Type : Types) {
    Value V = input(NameOf(Words.size()), std::min<unsigned>(Type.Width, 64),
                    Type.Expected);
    if (Type.Width > 64)
      V = {.Number = V.Number | input(NameOf(Words.size() + 1), Type.Width - 64,
                                      Type.Expected)
                                        .Number
                                    << 64,
           .Term = Terms::Opaque};
    Bits Known =
        Type.Extend == Passing::Extension::None ? maskOf(Type.Width) : ~Bits(0);
    for (auto [Number, Mask] : llvm::zip(
             registersOf(extended(V.Number, Type), Type.Width, M.LittleEndian),
             registersOf(Known, Type.Width, M.LittleEndian)))
      Words.push_back({Number, Mask});
    All.push_back(V);
  }
  return All;
}

/// Follows private addresses, up to \p Levels in a row.
Word Executor::observeBehind(const Value &Private, unsigned Levels) {
  const Object &O = Memory[Private.Object];
  Word W;
  if (!Levels || !O.IsAlive || O.InArena || O.Kind > Object::Role::Variable ||
      (Private.Object < M.Globals.size() &&
       !M.Globals[Private.Object].Obstacle.empty()))
    return W;
  for (uint64_t Offset = uint64_t(Private.Number) - O.Address;
       Offset < O.Size && W.Pointee.size() < MaxObservedBytes; ++Offset) {
    Location At{O.Address + Offset, Private.Object};
    W.Pointee.push_back(Memory.observe(At));
    if (!Memory.isPrivate(Memory.cell(At.Address).Object) ||
        Offset + sizeof(uint64_t) > O.Size ||
        W.Inner.size() == MaxInnerPointers)
      continue;
    if (Value Inner = Memory.load(At, 64, world::Sort::Pointer); Inner.Object)
      W.Inner.emplace_back(observeBehind(Inner, Levels - 1)).Offset =
          W.Pointee.size() - 1;
  }
  Now.Steps += W.Pointee.size() / 4;
  return W;
}

std::vector<Word> Executor::observe(ArrayRef<Value> All,
                                    ArrayRef<Passing> Types) {
  std::vector<Word> Words;
  for (auto [V, Type] : llvm::zip(All, Types)) {
    if (Memory.isPrivate(V.Object)) {
      Words.push_back(observeBehind(V, Type.MayRead ? ObservedLevels : 0));
      continue;
    }
    // With 32-bit registers, an extension ends there.
    bool IsExtended = Type.Extend != Passing::Extension::None && !V.Unknown;
    Bits Known = V.IsPoison
                     ? 0
                     : maskOf(std::max<unsigned>(Type.Width, IsExtended * 32)) &
                           ~V.Unknown;
    for (auto [Number, Mask] : llvm::zip(
             registersOf(extended(V.Number, Type), Type.Width, M.LittleEndian),
             registersOf(Known, Type.Width, M.LittleEndian)))
      Words.push_back({Number & Mask, Mask});
  }
  return Words;
}

bool Executor::enter(const Function &F, uint64_t Index,
                     ArrayRef<Value> Arguments, std::vector<Word> Words,
                     Values &Results) {
  if (!F.Type.IsPlain)
    return unsupported("it takes or returns what does not fit in registers");
  for (const Passing &Parameter : F.Type.Parameters)
    Now.DefersStores |= Parameter.IsRestrict;
  Now.Trace.Events.push_back({.What = Event::Kind::Enter,
                              .Address = Index,
                              .Words = std::move(Words)});
  if (!execute(F, Arguments, Results))
    return false;
  Now.Trace.Events.push_back({.What = Event::Kind::Return,
                              .Location = Where,
                              .Words = observe(Results, F.Type.Results),
                              .Stores = Memory.takeStores()});
  return true;
}

bool Executor::call(const Operation &Op) {
  const CallSite &Site = M.Calls[Op.Extra];
  Value Callee = (*this)[Site.Callee];
  SmallVector<Value, 6> Arguments;
  for (Slot S : Site.Arguments)
    Arguments.push_back((*this)[S]);
  const Object &Target = Memory[Callee.Object];
  if (!Callee.isDefined() || !Callee.Number) {
    Now.Wanted = world::Sort::Pointer;
    return undefined(Callee);
  }
  if (Callee.Object && (Callee.Number != Target.Address ||
                        (Target.Kind != Object::Role::Function &&
                         Target.Kind != Object::Role::Extern)))
    return undefined(Callee);
  if (Callee.Object && !M.Globals[Callee.Object].Obstacle.empty())
    return unsupported(M.Globals[Callee.Object].Obstacle);

  Values Results;
  if (Target.Kind == Object::Role::Function) {
    const Function &F = M.Functions[M.Globals[Callee.Object].Body];
    if (F.Type.Identity != Site.Type.Identity)
      return undefined({});
    for (auto [Own, Type] : llvm::zip(Arguments, F.Type.Parameters)) {
      auto IsNear = [&](const Value &Other) {
        return &Other != &Own && Other.Number >> 32 == Own.Number >> 32;
      };
      Now.DefersStores |= Type.IsRestrict;
      if (Type.IsRestrict && (llvm::any_of(Arguments, IsNear) ||
                              (Own.Object && Own.Object < M.Globals.size())))
        doubt("a restrict pointer may not be the only way to its object");
    }
    llvm::SaveAndRestore Within(Context, Depth < ContextDepth
                                             ? world::mix(Context, Op.Extra)
                                             : Context);
    if (!execute(F, Arguments, Results))
      return false;
  } else if (!callWorld(Callee, Site.Type, Arguments, Results)) {
    return false;
  }
  llvm::copy(Results, &result(Op));
  return true;
}

bool Executor::callBack(const world::Helper &Callee, const std::string &Name,
                        const Signature &Type, ArrayRef<Value> Arguments,
                        unsigned Index) {
  const Function &F = M.Functions[M.Globals[Arguments[Index].Object].Body];
  uint64_t Times = Callee.CountsCallbacks
                       ? std::min<uint64_t>(Arguments[0].Number, MaxCallbacks)
                   : Callee.Forwards ? UsualCallbacks
                                     : 1;
  for (uint64_t Time = 0; Time < Times; ++Time) {
    std::vector<Word> Words;
    Values Results,
        Passed = inputsFor(
            F.Type.Parameters,
            [&](unsigned N) {
              return formatv("{0}.call{1}.arg{2}", Name, Time + 1, N + 1).str();
            },
            Words);
    if (Words.size() == Passed.size()) {
      if (Callee.CountsCallbacks && !Passed.empty() &&
          F.Type.Parameters[0].Width >= 32) {
        Passed[0] = {Time};
        Words[0].Value = Time;
      }
      if (auto [From, To] = Callee.Forwards.value_or(std::pair(~0u, ~0u));
          From < Arguments.size() && Type.Parameters[From].canHoldAddress() &&
          To < Passed.size() &&
          F.Type.Parameters[To].Expected == world::Sort::Pointer) {
        Passed[To] = Arguments[From];
        Words[To].Forwarded = From;
      }
    }
    if (!enter(F, Index, Passed, std::move(Words), Results))
      return false;
    if (!Results.empty() && Results[0].Number)
      break;
  }
  return true;
}

/// A helper fills the buffer that its prototype says. Failing that, it fills
/// what was left unwritten of the program's own objects, and any other function
/// all of them. So does a helper in a restless world.
void Executor::fillBuffers(const world::Helper &Callee, bool IsHelper,
                           const std::string &Name, const Signature &Type,
                           ArrayRef<Value> Arguments, Event &Resume) {
  for (auto [Index, V] : llvm::enumerate(Arguments)) {
    const Object &O = Memory[V.Object];
    bool IsBuffer = Callee.Fills && Callee.Fills->first == Index &&
                    Callee.Fills->second < Arguments.size();
    if (!Type.Parameters[Index].MayWrite ||
        !Type.Parameters[Index].canHoldAddress() || !V.isDefined() ||
        O.InArena || O.Kind > Object::Role::Variable ||
        !(IsBuffer || (IsHelper ? !Callee.Fills && V.Object >= M.Globals.size()
                                : V.Object)))
      continue;
    uint64_t Bytes = MaxFilledBytes;
    if (IsBuffer)
      Bytes = std::min<Bits>(Bytes, Arguments[Callee.Fills->second].Number);
    if (V.Object)
      Bytes = std::min(Bytes, O.Address + O.Size - uint64_t(V.Number));
    // A buffer that cannot be written is the helper's to refuse.
    auto Before = std::tuple(Now.End, Now.Obstacle, Now.Culprit, Now.Wanted);
    std::optional<Location> At =
        Bytes ? locate(V, Bytes, /*InArena=*/false, /*Writes=*/true)
              : std::nullopt;
    std::tie(Now.End, Now.Obstacle, Now.Culprit, Now.Wanted) = Before;
    if (!At)
      continue;
    auto IsDue = [&](uint64_t Offset) {
      return IsBuffer || !IsHelper ||
             Memory.cell(At->Address + Offset).Unknown == 0xff;
    };
    std::optional<uint64_t> Place;
    for (uint64_t Begin = 0, End; Begin < Bytes; Begin = End + 1) {
      for (End = Begin; End < Bytes && IsDue(End);)
        ++End;
      if (End == Begin)
        continue;
      if (!Place)
        Place = Outside->Names.pointee(
            Outside->Names.root(Name + ".arg" + Twine(Index + 1)));
      Memory.fill(*At + Begin, *Place + Begin, End - Begin);
      for (uint64_t Offset = Begin; Offset < End; ++Offset)
        Resume.Fills.push_back({uint8_t(Index),
                                Memory.cell(At->Address + Offset).Number,
                                uint16_t(Offset)});
    }
    Now.Steps += Bytes;
  }
}

bool Executor::callWorld(const Value &Callee, const Signature &Type,
                         ArrayRef<Value> Arguments, Values &Results) {
  uint64_t Address = Callee.Number;
  bool IsHelper = !Callee.Object && Address <= INT32_MAX;
  if (!Type.IsPlain)
    return unsupported("it passes what does not fit in registers");
  if (!Callee.Object && !IsHelper &&
      (!Callee.Term || Address >> 32 >= FirstPrivateWindow))
    return Callee.Term ? undefined(Callee)
                       : unsupported("it calls a number that is no helper");
  const world::Helper &Named =
      calleeAt(IsHelper || Callee.Object ? Address : ~0ULL);
  Event Call{.What = Event::Kind::Call,
             .Address = Address,
             .Location = Where,
             .Words = observe(Arguments, Type.Parameters)},
      Resume{Event::Kind::Resume};
  Now.Steps += 30;

  if (!Type.MayWrite && Type.MayReturn) {
    // What it returns follows from its arguments alone.
    uint64_t Hash = 0;
    for (const Value &V : Arguments) {
      if (!V.isDefined() || Memory.isPrivate(V.Object))
        return unsupported("a pure function takes a private address");
      Hash = world::mix(world::mix(Hash, V.Number >> 64), V.Number);
    }
    Results = inputsFor(
        Type.Results,
        [&](unsigned N) {
          return formatv("{0}.{1:x-}", Named.Name, uint32_t(Hash + N)).str();
        },
        Resume.Words);
    Call.What = Event::Kind::Compute;
    llvm::append_values(Now.Trace.Computations, Call, Resume);
    return true;
  }

  if (Unwritable)
    doubt("a function does more than its attributes allow");
  std::string Name = Named.Name + "#" + std::to_string(++CallCounts[&Named]);
  bool HasOneWordEach = Call.Words.size() == Arguments.size();
  Now.DefersStores |= !Type.SeesAll;
  Call.Stores = Memory.takeStores();
  Now.Trace.Events.push_back(std::move(Call));
  if (!Type.MayReturn)
    return false;
  for (auto [Index, V] : llvm::enumerate(Arguments))
    if (const Object &O = Memory[V.Object];
        HasOneWordEach && Type.MayCallBack && Type.SeesAll &&
        O.Kind == Object::Role::Function && V.Number == O.Address &&
        M.Globals[V.Object].Obstacle.empty() &&
        !callBack(Named, Name, Type, Arguments, Index))
      return false;

  Results = inputsFor(
      Type.Results, [&](unsigned N) { return N ? Name + ".2" : Name; },
      Resume.Words);
  if (Named.Leaves) {
    Value Succeeds = input(Name + ".taken", 1, world::Sort::Flag);
    TermId Test = Now.Log.add(Opcode::NotEqual, 1, Succeeds.Number,
                              Succeeds.Term, Now.Log.of({}, 1));
    if (Test > Terms::Opaque)
      Now.Comparisons.push_back(
          {world::mix(Where, ~0ULL), Context, Test, uint32_t(Now.Path.size())});
    decide(Succeeds);
    if (Succeeds.Number)
      return false;
  }
  bool IsRestless = Outside->isRestless() && Type.SeesAll && !Now.DefersStores;
  if (IsRestless) {
    Memory.disturb(
        Outside->Names.pointee(Outside->Names.root(Name + ".wrote")));
    Resume.Stores = Memory.takeStores();
  }
  if (HasOneWordEach)
    fillBuffers(Named, IsHelper && (!IsRestless || Named.Fills), Name, Type,
                Arguments, Resume);
  Now.Trace.Events.push_back(std::move(Resume));
  return true;
}

} // namespace bpfhunt::ref
