#include "generators/model/Evaluator.h"

#include "generators/model/Arithmetic.h"
#include "generators/model/Flow.h"
#include "generators/model/Queries.h"
#include "generators/model/Store.h"
#include "harness/machines/interpreter/StandIn.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

namespace bpfhunt {
namespace {

/// Expressions and steps in one call: far fewer than the interpreter allows,
/// even at -O0.
constexpr uint64_t MaxWork = 1'000'000;
/// In one activation of a function.
constexpr unsigned MaxLabelVisits = 64;
/// A pointer to code is one of these plus the label's or function's number.
constexpr uint64_t FirstLabel = uint64_t(1) << 62;
constexpr uint64_t FirstFunction = uint64_t(1) << 61;

/// After a fault it goes on, harmlessly, to the end of the current step.
class Machine {
public:
  Machine(const Program &P, bool BigEndian, const TargetLayout &Target)
      : P(P), Target(Target), Objects(BigEndian) {}

  Evaluation run(const Call &C);

private:
  Word fail(Fault Why, Expr *Culprit = nullptr);
  bool failed() const { return Result.Failure != Fault::None; }
  Word check(Computation C, Expr *E) {
    return C.Failure == Fault::None ? C.Value : fail(C.Failure, E);
  }
  Word load(Location From, Expr *Place);
  void store(Location To, const Type *T, Word Value, Expr *E);

  uint64_t addressOf(const Variable *V);
  uint64_t create(const Variable *V);
  void initialize(Location At, const Type *T, Expr *Initial);
  uint64_t displace(uint64_t Address, Word Bytes, Expr *E);
  Location reach(uint64_t Address, Expr *Place);
  Location locate(Expr *E);

  Word value(Expr *E);
  /// A record is handed over by its address, and the receiver copies it.
  Word passed(Expr *E) {
    return E->Ty->isRecord() ? locate(E).Address : value(E);
  }
  Word cast(Expr *E);
  Word query(Expr *E);
  Word binary(Expr *E);
  Word assign(Expr *E);
  Word atomic(Expr *E);
  Word overflow(Expr *E);
  Word repeat(Expr *E);
  Word call(Expr *E);
  Word invoke(Function *F, ArrayRef<Word> Arguments);
  unsigned follow(const Step &S, const Flow &Graph);

  const Program &P;
  const TargetLayout &Target;
  ValueStore Objects;
  /// No function recurses, so each variable has one address at a time.
  llvm::DenseMap<const Variable *, uint64_t> Addresses;
  std::map<Function *, Flow> Flows;
  Word HoleValue = 0;
  Location HolePlace;
  uint64_t Work = 0;
  Evaluation Result;
};

} // namespace

Word Machine::fail(Fault Why, Expr *Culprit) {
  if (!failed()) {
    Result.Failure = Why;
    Result.Culprit = Culprit;
  }
  return 0;
}

Word Machine::load(Location From, Expr *Place) {
  std::optional<Word> Loaded = Objects.load(From, typeOn(Target, Place));
  return Loaded ? *Loaded : fail(Fault::BadAccess, Place);
}

void Machine::store(Location To, const Type *T, Word Value, Expr *E) {
  if (!Objects.store(To, T, Value))
    fail(Fault::BadAccess, E);
}

uint64_t Machine::addressOf(const Variable *V) {
  if (V->AliasOf)
    return addressOf(static_cast<const Variable *>(V->AliasOf));
  uint64_t Address = Addresses.lookup(V);
  return Address ? Address : create(V);
}

uint64_t Machine::create(const Variable *V) {
  uint64_t Address = Addresses[V] = Objects.allocate(V->Ty->size());
  if (V->Initial || !V->isAutomatic())
    Objects.fill(Address, 0, V->Ty->size());
  if (V->Initial)
    initialize({Address}, V->Ty, V->Initial);
  return Address;
}

void Machine::initialize(Location At, const Type *T, Expr *Initial) {
  if (Initial->Kind != ExprKind::List) {
    if (T->isRecord())
      Objects.copy(At.Address, locate(Initial).Address, T->size());
    else
      store(At, T, value(Initial), Initial);
    return;
  }
  for (auto [I, Element] : llvm::enumerate(Initial->Operands)) {
    if (T->isRecord())
      initialize(Location::of(T->members()[I], At.Address), T->members()[I].Ty,
                 Element);
    else
      initialize({At.Address + I * T->element()->size()}, T->element(),
                 Element);
  }
}

uint64_t Machine::displace(uint64_t Address, Word Bytes, Expr *E) {
  if (Bytes + INT32_MAX > UINT32_MAX || !Objects.covers(Address + Bytes, 0))
    fail(Fault::BadAccess, E);
  return Address + Bytes;
}

/// What a pointer leads to has to be whole and aligned, even if only a part of
/// it is used.
Location Machine::reach(uint64_t Address, Expr *Place) {
  const Type *T = Target.of(Place->Ty);
  if (Address % T->align() || !Objects.covers(Address, T->size()))
    fail(Fault::BadAccess, Place);
  return {Address};
}

Location Machine::locate(Expr *E) {
  switch (E->Kind) {
  case ExprKind::Variable:
    return {addressOf(E->Var)};
  case ExprKind::Member:
    return Location::of(Target.of(E->member()), locate(E->Operands[0]).Address);
  case ExprKind::Deref:
    return reach(value(E->Operands[0]), E);
  case ExprKind::Index: {
    Expr *Base = E->Operands[0];
    uint64_t First = value(Base), Size = Target.of(E->Ty)->size();
    Word Index = value(E->Operands[1]);
    if (E->Value && Index >= E->Value)
      Index = fail(Fault::BadIndex, E);
    uint64_t Address = displace(First, Index * Size, E);
    if (Base->Ty->is(TypeKind::Pointer))
      return reach(Address, E);
    return {Objects.covers(Address, Size)
                ? Address
                : uint64_t(fail(Fault::BadAccess, E))};
  }
  case ExprKind::Repeat: {
    Location Current = locate(E->Operands[0]);
    for (Word I = 0; I < E->Value && !failed(); ++I) {
      HolePlace = Current;
      Current = locate(E->Operands[1]);
    }
    return Current;
  }
  case ExprKind::Hole:
    return HolePlace;
  case ExprKind::Wrapper:
    return locate(E->Operands[0]);
  case ExprKind::Call:
    return {uint64_t(call(E))};
  default:
    llvm_unreachable("not a place");
  }
}

Word Machine::cast(Expr *E) {
  const Expr *From = E->Operands[0];
  Word Value = value(E->Operands[0]);
  bool ShowsAddress = From->Ty->is(TypeKind::Pointer) &&
                      E->Ty->is(TypeKind::Integer) && Objects.covers(Value, 0);
  // Releases of clang disagree on what an enum of _Bool makes of a number.
  bool IsDisputed = E->Ty->is(TypeKind::Enum) && E->Ty->isBoolean();
  return ShowsAddress || IsDisputed ? fail(Fault::Unspecified, E)
                                    : fit(Value, E->Ty);
}

Word Machine::query(Expr *E) {
  // The pointers that lead to a field are read, and the field is not.
  if (E->Kind == ExprKind::FieldInfo)
    if (Expr *Start = startOfChain(E->Operands[0]); !Start->Var)
      value(Start);
  std::optional<uint64_t> Answer = answerTo(*E, Target);
  return Answer ? *Answer : fail(Fault::Unspecified, E);
}

Word Machine::binary(Expr *E) {
  Word Left = value(E->Operands[0]);
  switch (E->Operator) {
  case Op::LogicalAnd:
    return Left && value(E->Operands[1]);
  case Op::LogicalOr:
    return Left || value(E->Operands[1]);
  case Op::Comma:
    return value(E->Operands[1]);
  default:
    Word Right = value(E->Operands[1]);
    if (E->Ty->is(TypeKind::Pointer))
      return displace(Left, Right * E->Ty->element()->size(), E);
    // Pointers into two objects are a multiple of 4 GB apart.
    if (E->Operator == Op::Sub && E->Operands[0]->Ty->is(TypeKind::Pointer))
      return Left >> 32 == Right >> 32 ? Left - Right
                                       : fail(Fault::BadAccess, E);
    return check(computeBinary(E->Operator, E->Operands[0]->Ty, Left, Right),
                 E);
  }
}

Word Machine::assign(Expr *E) {
  Expr *Place = E->Operands[0];
  Location To = locate(Place);
  if (E->Ty->isRecord()) {
    uint64_t From = locate(E->Operands[1]).Address;
    return Objects.copy(To.Address, From, E->Ty->size())
               ? 0
               : fail(Fault::BadAccess, E);
  }
  Word New = value(E->Operands[1]);
  if (E->Operator != Op::None) {
    Word Old = fit(load(To, Place), E->Computed);
    New =
        fit(check(computeBinary(E->Operator, E->Computed, Old, New), E), E->Ty);
  }
  store(To, E->Ty, New, E);
  return load(To, Place);
}

Word Machine::atomic(Expr *E) {
  SmallVector<Word, 3> Given;
  for (Expr *Operand : E->Operands)
    Given.push_back(value(Operand));
  const Type *T = E->Operands[0]->Ty->element();
  Location At{uint64_t(Given[0])};
  std::optional<Word> Old = Objects.load(At, T);
  if (!Old || At.Address % T->size())
    return fail(Fault::BadAccess, E);

  Word New = Given.back();
  switch (E->Operator) {
  case Op::Load:
    return *Old;
  case Op::CompareExchange:
    if (*Old == Given[1])
      Objects.store(At, T, New);
    return E->Value ? *Old == Given[1] : *Old;
  case Op::Store:
  case Op::Exchange:
    break;
  default:
    // Atomic arithmetic wraps around, signed or not.
    New = computeBinary(E->Operator, T, *Old, New).Value;
  }
  Objects.store(At, T, New);
  return E->Value ? New : *Old;
}

Word Machine::overflow(Expr *E) {
  const Type *T = E->Operands[0]->Ty;
  Word Left = value(E->Operands[0]), Right = value(E->Operands[1]);
  Word Exact = E->Operator == Op::Add   ? Left + Right
               : E->Operator == Op::Sub ? Left - Right
                                        : Left * Right;
  store({uint64_t(value(E->Operands[2]))}, T, Exact, E);
  return fit(Exact, T) != Exact;
}

Word Machine::repeat(Expr *E) {
  Expr *Innermost = E->Operands[0], *Wrapper = E->Operands[1];
  if (Wrapper->Operator == Op::Comma &&
      Wrapper->Operands[1]->Kind == ExprKind::Hole) {
    for (Word I = 0; I < E->Value && !failed(); ++I)
      value(Wrapper->Operands[0]);
    return value(Innermost);
  }
  Word Outer = HoleValue;
  Word Current = value(Innermost);
  for (Word I = 0; I < E->Value && !failed(); ++I) {
    HoleValue = Current;
    Current = value(Wrapper);
  }
  HoleValue = Outer;
  return Current;
}

Word Machine::call(Expr *E) {
  SmallVector<Word, 6> Arguments;
  for (Expr *Operand : E->Operands)
    Arguments.push_back(passed(Operand));
  if (failed())
    return 0;
  if (E->Callee)
    return invoke(E->Callee, Arguments);
  Function *Callee = P.Functions[Arguments.pop_back_val() - FirstFunction];
  return invoke(Callee, Arguments);
}

Word Machine::value(Expr *E) {
  ++Work;
  if (E->isPlace())
    return E->Ty->is(TypeKind::Array) ? locate(E).Address : load(locate(E), E);
  if (E->isQuery())
    return query(E);
  auto Operand = [&](unsigned I) { return value(E->Operands[I]); };
  switch (E->Kind) {
  case ExprKind::Constant:
    return E->Value;
  case ExprKind::String:
    return Objects.allocate(E->Text + '\0');
  case ExprKind::AddressOf:
    return locate(E->Operands[0]).Address;
  case ExprKind::LabelAddress:
    return FirstLabel + E->Value;
  case ExprKind::FunctionAddress:
    return FirstFunction +
           (llvm::find(P.Functions, E->Callee) - P.Functions.begin());
  case ExprKind::Cast:
    return cast(E);
  case ExprKind::Unary:
    return check(computeUnary(E->Operator, E->Operands[0]->Ty, Operand(0)), E);
  case ExprKind::Binary:
    return binary(E);
  case ExprKind::Conditional:
    return Operand(Operand(0) ? 1 : 2);
  case ExprKind::Assign:
    return assign(E);
  case ExprKind::Call:
    return call(E);
  case ExprKind::Atomic:
    return atomic(E);
  case ExprKind::Overflow:
    return overflow(E);
  case ExprKind::Copy:
  case ExprKind::Fill: {
    Word To = Operand(0), With = Operand(1);
    bool Done = E->Kind == ExprKind::Copy ? Objects.copy(To, With, E->Value)
                                          : Objects.fill(To, With, E->Value);
    return Done ? To : fail(Fault::BadAccess, E);
  }
  case ExprKind::FieldRead:
    // The offset is added to the pointer, so it has to count from there.
    return startOfChain(E->Operands[0])->Var ? fit(Operand(0), E->Ty)
                                             : fail(Fault::Unspecified, E);
  case ExprKind::Biased:
  case ExprKind::Wrapper:
    return Operand(0);
  case ExprKind::Repeat:
    return repeat(E);
  case ExprKind::Hole:
    return HoleValue;
  default:
    llvm_unreachable("not a value");
  }
}

static Word standIn(const Function &F, ArrayRef<Word> Arguments) {
  StandIn Value(F.Helper ? "helper " + std::to_string(F.Helper) : F.Name);
  for (auto [V, Argument] : llvm::zip_equal(F.Parameters, Arguments))
    Value.observe(V->Ty->is(TypeKind::Pointer)
                      ? Argument != 0
                      : extend(Argument, V->Ty->width(), false));
  if (!F.Result->isIntegral())
    return 0;
  return extend(Value.result(), F.Result->width(), F.Result->isSigned());
}

/// Does what \p S says, and gives the number of the step that comes next.
unsigned Machine::follow(const Step &S, const Flow &Graph) {
  Word V = S.Value ? value(S.Value) : 0;
  switch (S.Kind) {
  case StepKind::Declare:
    create(S.From->Counter);
    return S.Next[0];
  case StepKind::Branch:
    return S.Next[V ? 0 : 1];
  case StepKind::Switch:
    for (auto [I, Case] : llvm::enumerate(S.Cases))
      if (V - Case->Low <= Case->High - Case->Low)
        return S.Next[I + 1];
    return S.Next[0];
  case StepKind::ComputedGoto:
    return failed() ? 0 : Graph.Labels.at(V - FirstLabel);
  case StepKind::Stop:
    return fail(Fault::Stopped);
  default:
    return S.Next[0];
  }
}

Word Machine::invoke(Function *F, ArrayRef<Word> Arguments) {
  if (F->isExtern())
    return standIn(*F, Arguments);
  for (auto [V, Argument] : llvm::zip_equal(F->Parameters, Arguments)) {
    if (!V->Ty->isRecord())
      Objects.store({create(V)}, V->Ty, Argument);
    else if (!Objects.copy(create(V), Argument, V->Ty->size()))
      return fail(Fault::BadAccess);
  }
  for (Variable *V : F->Locals)
    if (V->isAutomatic())
      create(V);
  auto [Entry, New] = Flows.try_emplace(F);
  if (New)
    Entry->second = flowOf(*F);
  const Flow &Graph = Entry->second;

  llvm::DenseMap<Stmt *, unsigned> Visits;
  for (unsigned At = 0; !failed();) {
    const Step &S = Graph.Steps[At];
    if (S.Kind == StepKind::Return)
      return S.Value ? passed(S.Value) : 0;
    if (++Work > MaxWork)
      return fail(Fault::TooLong);
    if (S.Kind == StepKind::Label && ++Visits[S.From] > MaxLabelVisits) {
      Result.Label = S.From;
      Result.Within = F;
      return fail(Fault::Looping);
    }
    At = follow(S, Graph);
  }
  return 0;
}

Evaluation Machine::run(const Call &C) {
  Function *F = P.function(C.Function);
  SmallVector<Word, 5> Arguments;
  for (auto [V, A] : llvm::zip_equal(F->Parameters, C.Arguments))
    Arguments.push_back(A.Kind == Argument::Form::Integer
                            ? fit(A.Value, V->Ty)
                            : Objects.allocate(A.Memory));
  Word Returned = invoke(F, Arguments);
  if (F->Result->isIntegral())
    Result.Result = extend(Returned, F->Result->width(), false);
  for (auto [A, Address] : llvm::zip_equal(C.Arguments, Arguments))
    Result.Reached.push_back(
        A.Kind == Argument::Form::Integer ? 0 : Objects.reached(Address));
  return Result;
}

Evaluation evaluate(const Program &P, const Call &C, bool BigEndian,
                    const TargetLayout &Target) {
  return Machine(P, BigEndian, Target).run(C);
}

} // namespace bpfhunt
