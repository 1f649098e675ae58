// Functions: programs, and what they call. The verifier follows a call of a
// static function, which may therefore rely on what its caller knows. It checks
// a global function alone, which knows only the types of its parameters.

#include "generators/loadable/Constructs.h"
#include "generators/programs/parts/Parts.h"

namespace bpfhunt::loadable {

constexpr unsigned MaxParameters = 4;
constexpr int ErrorCodes[] = {0, -1, 1}, GoOnOrStop[] = {0, 1};

static Variable *addParameter(Writer &W, Function &F, std::string Name,
                              const Type *T) {
  return F.Parameters.emplace_back(
      W.A.Code.add(Variable{std::move(Name), T, Variable::Storage::Parameter}));
}

static void addContext(Writer &W, Function &F) {
  const Layout &L = W.Attached.Context;
  const Type *T = W.recordFor(L, [&](Type &New) {
    New.Attrs.AccessIndex = W.Features.take("core-context");
    New.Attrs.StaticOffset = W.Features.take("static-offset");
  });
  W.At.Context = addParameter(W, F, L.Pointer.str(), W.Types.pointerTo(T));
  // What is offered last is the simplest choice, and the first needs no
  // padding.
  for (size_t Number = L.Fields.size(); Number--;)
    if (Field::Access Allows = L.Fields[Number].Allows; Allows <= Field::Write)
      W.offer(W.B.member(W.B.deref(W.B.variable(W.At.Context)), Number),
              Allows == Field::Write);
}

/// Goes from the point of a call to the start of \p F. Gives the former.
static Point enter(Writer &W, Function &F, ArrayRef<int> Results) {
  return std::exchange(
      W.At, {.Here = &F.Body,
             .Within = &F,
             .Results = Results,
             .Visits = W.At.Visits,
             .CallDepth = W.At.CallDepth + (W.At.Within != nullptr)});
}

/// Writes the statements of \p F, and puts it after all that it calls.
static void finish(Writer &W, Function &F, unsigned Average, bool ReturnsBit) {
  writeBlock(W, Average);
  writeResult(W, ReturnsBit);
  if (std::exchange(W.At.Here, &F.Body) != &F.Body)
    W.leave(W.B.literal(W.At.Results.front()));
  llvm::erase(W.A.Code.Functions, &F);
  W.A.Code.Functions.push_back(&F);
}

namespace {
/// A function that is being declared, and its first call.
struct Signature {
  Writer &W;
  Function &F;
  Point Caller;
  std::vector<Expr *> Arguments;
  /// Whether it takes only integers and the context.
  bool IsPlain = true;

  /// Writes at the point of the call.
  template <typename Fn> auto inCaller(Fn Write) {
    std::swap(W.At, Caller);
    auto Result = Write();
    std::swap(W.At, Caller);
    return Result;
  }
  Variable *add(StringRef Role, const Type *T, Expr *Argument) {
    Arguments.push_back(Argument);
    return addParameter(W, F, W.name(Role), T);
  }
  void addBuffer();
  void addAny();
};
} // namespace

void Signature::addBuffer() {
  Builder &B = W.B;
  Buffer Given = inCaller(
      [&] { return chooseBuffer(W, {chooseLength(W), /*IsWritten=*/true}); });
  if (F.isStatic()) {
    Variable *Data =
        add("data", W.Types.pointerTo(Given.element()), B.clone(Given.Base));
    W.At.Buffers.emplace_back(B.variable(Data), Given.Count);
    return;
  }
  // The type tells the verifier the size, and the pointer may be null.
  const Type *T =
      W.Types.pointerTo(W.Types.arrayOf(Given.element(), Given.Count));
  Variable *Data = add("data", T, B.cast(B.clone(Given.Base), W.voidPointer()));
  W.require(B.variable(Data));
  W.At.Buffers.emplace_back(B.deref(B.variable(Data)), Given.Count);
}

void Signature::addAny() {
  Builder &B = W.B;
  enum { Integer, Context, Memory, Index, Packet };
  unsigned HasContext =
      Caller.Context && !W.At.Context && (F.isStatic() || W.may(SharesContext));
  unsigned HasPacket = F.isStatic() && Caller.Packet && !W.At.Packet;
  size_t Kind = W.Source.weighted(
      {6, 6 * HasContext, 3, F.isStatic() ? 2U : 0, 6 * HasPacket});
  IsPlain &= Kind <= Context;
  if (Kind == Integer) {
    const Type *T = chooseInteger(W.A);
    Variable *V = add("x", T, inCaller([&] { return writeValue(W); }));
    W.offer(B.variable(V), /*IsWritable=*/true);
  } else if (Kind == Context) {
    Arguments.push_back(B.variable(Caller.Context));
    addContext(W, F);
  } else if (Kind == Memory) {
    addBuffer();
  } else if (Kind == Index) {
    Bounded N = inCaller([&] { return chooseBounded(W, "index", 0); });
    N.Var = add("n", N.Var->Ty, B.variable(N.Var));
    W.At.Bounds.push_back(N);
    W.offer(B.variable(N.Var), /*IsWritable=*/false);
  } else {
    Variable *Cursor =
        add("cursor", W.voidPointer(), B.variable(Caller.Packet->Cursor));
    W.At.Packet = {Cursor, add("data_end", W.voidPointer(),
                               B.variable(Caller.Packet->End))};
  }
}

static Expr *callAgain(Writer &W, Function &F) {
  std::vector<Expr *> Arguments;
  for (const Variable *V : F.Parameters)
    Arguments.push_back(V->Ty->isIntegral() ? writeValue(W)
                                            : W.B.variable(W.At.Context));
  return W.B.call(&F, std::move(Arguments));
}

Expr *writeCall(Writer &W) {
  Choices::Scope Whole(W.Source, "call");
  // Only a program does, so that no chain of calls grows deeper or longer.
  bool MayReuse = !W.Callable.empty() && !W.At.CallDepth && W.At.Visits == 1;
  if (W.Source.chance(MayReuse ? 50 : 0))
    return callAgain(W, *pickRecent(W.Source, W.Callable));

  Function &F = *W.A.Code.add(Function{W.name("step"), chooseInteger(W.A)});
  enum { Any, Inlined, Kept, Global };
  size_t Kind =
      W.Features.choose({{"", 2}, {"", 3}, {"", 4}, {"global-functions", 6}});
  F.Link = Kind == Global ? Linkage::Global : Linkage::Static;
  if (Kind != Any)
    F.Attributes = {Kind == Inlined ? "always_inline" : "noinline"};
  Signature S{W, F, enter(W, F, ErrorCodes)};
  W.Source.repeat("parameter", 0, 2, MaxParameters, [&] { S.addAny(); });
  finish(W, F, 1, /*ReturnsBit=*/false);
  W.At = std::move(S.Caller);
  if (S.IsPlain)
    W.Callable.push_back(&F);
  return W.B.call(&F, std::move(S.Arguments));
}

void writeCallback(Writer &W) {
  Builder &B = W.B;
  Expr *Trips = writeValue(W), *Shared = B.literal(0);
  // What the callback shares with its caller has to lie on the stack.
  std::vector<Member> Members = chooseMembers(W);
  const Type *State = nullptr;
  if (!Members.empty() && W.takeStack(8 * Members.size())) {
    State =
        W.Types.record(TypeKind::Struct, W.name("state"), std::move(Members));
    Variable *Own = W.declare("shared", State, B.list(State, {}));
    W.offer(B.variable(Own), /*IsWritable=*/true);
    Shared = B.addressOf(B.variable(Own));
  }
  Function &F =
      *W.A.Code.add(Function(W.name("each"), W.longType(), Linkage::Static));
  Point Caller = enter(W, F, GoOnOrStop);
  W.offer(B.variable(addParameter(W, F, W.name("round"), W.unsignedType(4))),
          /*IsWritable=*/false);
  Variable *Given =
      addParameter(W, F, W.name("shared"),
                   State ? W.Types.pointerTo(State) : W.voidPointer());
  if (State)
    W.offer(B.deref(B.variable(Given)), /*IsWritable=*/true);
  finish(W, F, 2, /*ReturnsBit=*/true);
  W.At = std::move(Caller);
  W.perform(callHelper(W, Helper::Loop,
                       {Trips, B.functionAddress(&F), Shared, B.literal(0)}));
}

void writeEntry(Writer &W) {
  Function &F = *W.A.Code.add(Function{W.name("handle"), W.Types.intType()});
  F.Section = W.Attached.Section;
  W.At = {};
  enter(W, F, W.Attached.Verdicts);
  addContext(W, F);
  finish(W, F, 3, W.may(ReturnsBit));
}

} // namespace bpfhunt::loadable
