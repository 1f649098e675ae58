// Control and arithmetic.

#include "harness/machines/reference/Executor.h"

#include "harness/machines/reference/Arithmetic.h"

#include "llvm/ADT/ScopeExit.h"

namespace bpfhunt::ref {

using enum Opcode;

static constexpr unsigned MaxDepth = 128, MaxComparisons = 4096;

Executor::Executor(const Module &M)
    : M(M), Memory(M, Now.Log), Rules(M.AliasTags) {
  for (const Global &G : M.Globals)
    if (G.Kind == Object::Role::Extern)
      Callees[G.Address].Name = world::escapeName(G.Name);
}

bool Executor::stop(Run::Ending Why, TermId Culprit) {
  Now.End = Why;
  Now.Culprit = Culprit || Now.Path.empty() ? Culprit : Now.Path.back();
  return false;
}

bool Executor::undefined(const Value &Culprit) {
  return stop(Run::Ending::Undefined, Culprit.Term);
}

bool Executor::unsupported(StringRef Why) {
  Now.Obstacle = Why;
  return stop(Run::Ending::Unsupported);
}

void Executor::doubt(StringRef Why) {
  if (Now.Doubt.empty())
    Now.Doubt = Why;
}

/// Of a private address, only its alignment is known.
Value Executor::asNumber(const Value &V) const {
  Value Number = V;
  Number.Object = 0;
  if (Memory.isPrivate(V.Object)) {
    Number.Unknown = uint64_t(-uint64_t(Memory[V.Object].Alignment));
    Number.Number &= ~Number.Unknown;
  }
  return Number;
}

Value Executor::input(const Twine &Name, unsigned Width, world::Sort Expected) {
  uint64_t Place = Outside->Names.root(Name);
  uint64_t Number = Outside->read(Place, 8, Expected);
  return {.Number = Number & maskOf(Width),
          .Term = Now.Log.extract(Now.Log.input(Place, 8, Number, Expected), 0,
                                  Width)};
}

bool Executor::arithmetic(const Operation &Op) {
  Value A = (*this)[Op.A], B = (*this)[Op.B];
  ObjectId Within = 0;
  if (A.Object || B.Object) {
    bool Moves = (Op.Code == Add && !(A.Object && B.Object)) ||
                 (Op.Code == Sub && !B.Object);
    bool IsDistance = Op.Code == Sub && A.Object == B.Object;
    if (Moves && A.isDefined() && B.isDefined())
      Within = A.Object | B.Object;
    else if (!IsDistance)
      A = asNumber(A), B = asNumber(B);
  }
  std::optional<Value> Result = calculate(Op, A, B);
  if (!Result)
    return undefined(B.Term ? B : A);
  Result->Object = Result->IsPoison ? 0 : Within;
  if (A.IsPoison || B.IsPoison)
    Result->Term = (A.IsPoison ? A : B).Term;
  else if (A.Term || B.Term)
    Result->Term =
        Now.Log.add(Op.Code, Op.Width, Result->Number, Now.Log.of(A, Op.Width),
                    Now.Log.of(B, Op.Width));
  result(Op) = *Result;
  return true;
}

void Executor::comparison(const Operation &Op) {
  const Value &A = (*this)[Op.A], &B = (*this)[Op.B];
  if (std::optional<Value> Known = compareAddresses(Op, A, B)) {
    result(Op) = *Known;
    return;
  }
  Value Result = compare(Op, A, B);
  if (A.IsPoison || B.IsPoison)
    Result.Term = (A.IsPoison ? A : B).Term;
  else if (A.Term || B.Term)
    Result.Term = Now.Log.add(Op.Code, 1, Result.Number,
                              Now.Log.of(A, Op.Width), Now.Log.of(B, Op.Width));
  if (Op.Extra && Result.Term > Terms::Opaque && Result.isDefined() &&
      Now.Comparisons.size() < MaxComparisons)
    Now.Comparisons.push_back({world::mix(Op.Extra, 0), Context, Result.Term,
                               uint32_t(Now.Path.size())});
  result(Op) = Result;
}

void Executor::conversion(const Operation &Op) {
  if (Op.Code == Freeze && !(*this)[Op.A].IsPoison) {
    result(Op) = (*this)[Op.A];
    return;
  }
  Value A = asNumber((*this)[Op.A]), Result = convert(Op, A);
  if (A.Term)
    Result.Term = A.IsPoison ? A.Term
                             : Now.Log.add(Op.Code, Op.Width, Result.Number,
                                           Now.Log.of(A, Op.Extra));
  result(Op) = Result;
}

void Executor::select(const Operation &Op) {
  const Value &If = (*this)[Op.A], &Then = (*this)[Op.B], &Else = (*this)[Op.C];
  Value Result = If.Number ? Then : Else;
  if (If.IsPoison || (If.Unknown && (Then.IsPoison || Else.IsPoison)))
    Result = Value::poison(If.Term);
  else if (If.Unknown)
    Result = Value::undefined(Op.Width);
  else if (If.Term && Then.isDefined() && Else.isDefined())
    Result.Term =
        Now.Log.add(Select, Op.Width, Result.Number, Now.Log.of(If, 1),
                    Now.Log.of(Then, Op.Width), Now.Log.of(Else, Op.Width));
  result(Op) = Result;
}

bool Executor::decide(const Value &Condition) {
  if (!Condition.isDefined())
    return undefined(Condition);
  if (Condition.Term > Terms::Opaque)
    Now.Path.push_back(Condition.Term);
  return true;
}

/// Any operation but those that leave their place in the code.
bool Executor::step(const Operation &Op) {
  if (Op.Code <= Xor)
    return arithmetic(Op);
  const Value &A = (*this)[Op.A];
  switch (Op.Code) {
  case Move:
    result(Op) = A;
    return true;
  case Select:
    select(Op);
    return true;
  case Offset:
    result(Op) = offset(Op);
    return true;
  case AsPointer:
    if (const Term &Base = Now.Log[Now.Log.baseOf(A.Term)]; Base.Width == 32)
      Now.PacketFields.push_back(Base.Place);
    result(Op) = A;
    return true;
  case CastArena:
    return castArena(Op);
  case PoisonIf: {
    const Value &If = (*this)[Op.B];
    result(Op) = If.isDefined() && !If.Number ? A : Value::poison(A.Term);
    return true;
  }
  case Require:
    return decide(A) && (A.Number || undefined(A));
  case RequireDefined:
    return A.isDefined() || undefined(A);
  case Guess:
    Now.Guessed = true;
    result(Op) = (*this)[Answer == 0 ? Op.A : Answer == 1 ? Op.B : Op.C];
    return true;
  case IsConstant:
    Now.Guessed = true;
    result(Op) = {Answer ? Answer == 1 : !A.Term && !A.Object};
    return true;
  case Input:
    result(Op) = input(M.Texts[Op.Extra], Op.Width, world::Sort(Op.C));
    return true;
  case Opcode::Setting: {
    uint64_t Place = Outside->Names.root(M.Texts[Op.Extra]);
    uint64_t Number =
        Outside->assigned(Place)
            ? Outside->read(Place, 8, world::Sort::Integer) & maskOf(Op.Width)
            : uint64_t(A.Number);
    result(Op) = {.Number = Number,
                  .Term = Now.Log.input(Place, 8, Number, world::Sort(Op.C))};
    return true;
  }
  case Allocate:
  case StartLifetime:
  case EndLifetime:
    return manageStack(Op);
  case Load:
  case Store:
    return access(Op);
  case Copy:
  case Fill:
  case Claim:
    return accessRange(Op);
  case Call:
    return call(Op);
  case Unreachable:
    return undefined({});
  case Unsupported:
    return unsupported(M.Texts[Op.Extra]);
  case Doubt:
    doubt(M.Texts[Op.Extra]);
    return true;
  default:
    isComparison(Op.Code) ? comparison(Op) : conversion(Op);
    return true;
  }
}

bool Executor::execute(const Function &F, ArrayRef<Value> Arguments,
                       Values &Results) {
  if (Depth == MaxDepth)
    return stop(Run::Ending::TooLong);
  ObjectId FirstOwn = Memory.nextObject();
  auto Saved = std::tuple(Frame, Depth, Unreadable, Unwritable);
  llvm::scope_exit Restore([&] {
    Registers.resize(Frame);
    std::tie(Frame, Depth, Unreadable, Unwritable) = Saved;
  });
  ++Depth;
  Unreadable = F.Type.MayRead ? Unreadable : FirstOwn;
  Unwritable = F.Type.MayWrite ? Unwritable : FirstOwn;
  Frame = Registers.size();
  llvm::append_range(Registers, Arguments.take_front(F.Type.Parameters.size()));
  Registers.resize(Frame + F.Registers + 1);
  Now.Steps += F.Registers / 8;

  SmallVector<ObjectId> Own;
  for (const Operation *Next = F.Code.data();;) {
    const Operation &Op = *Next++;
    if (++Now.Steps > MaxSteps)
      return stop(Run::Ending::TooLong);
    Where = Op.Location;
    bool Jumps = Op.Code == Jump;
    if (Op.Code == Branch) {
      if (!decide((*this)[Op.A]))
        return false;
      Jumps = (*this)[Op.A].Number;
    } else if (Op.Code == BranchIfLabel) {
      const Value &A = (*this)[Op.A], &Label = (*this)[Op.B];
      Jumps = A.Object == Label.Object && A.Number == Label.Number;
    } else if (Op.Code == Return) {
      const Value *First = &Registers[Frame + Op.A];
      Results.assign(First, First + F.Type.Results.size());
      for (ObjectId Id : Own)
        Memory.setAlive(Id, false);
      return true;
    } else if (!Jumps && !step(Op)) {
      return false;
    } else if (Op.Code == Allocate) {
      Own.push_back(result(Op).Object);
    }
    if (Jumps)
      Next = &F.Code[F.Labels[Op.Extra]];
  }
}

const Run &Executor::run(ArrayRef<const Function *> Functions, world::World &In,
                         uint64_t Steps, unsigned Chosen) {
  Terms Log = std::move(Now.Log);
  Log.clear();
  Now = {.Log = std::move(Log)};
  Memory.start(In);
  CallCounts.clear();
  Outside = &In;
  MaxSteps = Steps;
  Answer = Chosen;
  for (auto [Index, F] : llvm::enumerate(Functions)) {
    std::string Suffix = Index ? "#" + std::to_string(Index + 1) : "";
    std::vector<world::Word> Words;
    Values Results,
        Arguments = inputsFor(
            F->Type.Parameters,
            [&](unsigned N) { return "arg" + std::to_string(N + 1) + Suffix; },
            Words);
    if (!enter(*F, Index, Arguments, std::move(Words), Results))
      break;
  }
  return Now;
}

} // namespace bpfhunt::ref
