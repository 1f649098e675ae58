// The table of statements, and those that hold others.

#include "generators/loadable/Constructs.h"
#include "generators/programs/parts/Parts.h"

namespace bpfhunt::loadable {

constexpr unsigned MaxStatements = 8, MaxCases = 6;

static void writeIf(Writer &W) {
  Stmt *If = W.emit(W.B.statement(StmtKind::If, writeTest(W)));
  W.inBlock(If->Body, [&] { writeBlock(W, 1); });
  if (W.Source.chance(45))
    W.inBlock(If->Else, [&] { writeBlock(W, 1); });
}

static void writeGuard(Writer &W) { W.require(writeTest(W)); }

static void writeSwitch(Writer &W) {
  Builder &B = W.B;
  Expr *Subject = writeValue(W);
  Block &Body = W.emit(B.statement(StmtKind::Switch,
                                   B.convert(Subject, B.promoted(Subject))))
                    ->Body;
  auto WriteArm = [&] {
    Block Arm;
    W.inBlock(Arm, [&] { writeBlock(W, 1); });
    if (llvm::any_of(Arm, [](Stmt *S) { return S->Kind == StmtKind::Declare; }))
      Arm = {B.statement(StmtKind::Scope, nullptr, Arm)};
    llvm::append_range(Body, Arm);
    if (!W.Source.chance(15))
      Body.push_back(B.statement(StmtKind::Break));
  };
  Word Next = 0;
  W.Source.repeat("case", 1, 3, MaxCases, [&] {
    Next += W.Source.magnitude(0, 20);
    Body.push_back(
        W.A.Code.add(Stmt{.Kind = StmtKind::Case, .Low = Next, .High = Next}));
    ++Next;
    WriteArm();
  });
  if (W.Source.chance(50)) {
    Body.push_back(B.statement(StmtKind::Default));
    WriteArm();
  }
}

/// It runs at most as often as a constant or a bounded variable says.
static void writeLoop(Writer &W) {
  Builder &B = W.B;
  uint64_t Most = MaxVisits / W.At.Visits;
  uint64_t Trips = std::min(chooseLength(W), Most);
  Expr *Limit = B.literal(Trips);
  enum { Constant, Bound, Both };
  size_t Kind = W.Source.weighted({5, 4, 3});
  if (Kind == Bound) {
    Bounded N = chooseBounded(W, "limit", 0, Most);
    Trips = std::max<uint64_t>(N.High, 1);
    Limit = B.variable(N.Var);
  }
  const Type *T = chooseInteger(W.A);
  bool IsDown = W.Source.chance(Kind == Both ? 0 : 15);
  Stmt *Loop = B.statement(StmtKind::For);
  Variable *I = Loop->Counter =
      W.A.Code.add(Variable{W.name("i"), T, Variable::Storage::Local,
                            B.convert(IsDown ? Limit : B.literal(0), T)});
  Loop->Value = IsDown ? B.binary(Op::Gt, B.variable(I), B.literal(0))
                       : B.binary(Op::Lt, B.variable(I), Limit);
  if (Kind == Both)
    Loop->Value = B.binary(Op::LogicalAnd, Loop->Value,
                           B.binary(Op::Lt, B.variable(I), writeValue(W)));
  uint64_t Step = W.Source.chance(IsDown ? 0 : 15) ? 2 : 1;
  Loop->Advance =
      B.assign(B.variable(I), B.literal(Step), IsDown ? Op::Sub : Op::Add);
  Loop->Rolled = W.Features.chance("rolled-loops", 50);
  Loop->Unrolled = W.Features.chance("unrolled-loops", Loop->Rolled ? 0 : 50);

  W.inBlock(W.emit(Loop)->Body, [&] {
    W.enterLoop({I, IsDown, Trips - !IsDown});
    writeBlock(W, 1);
  });
}

/// `for (int i = 0; i < N; ++i, ++p)`. The verifier cannot tell the order of
/// two pointers into a buffer, so a counter ends the loop.
static void writeWalk(Writer &W) {
  Builder &B = W.B;
  uint64_t Count = std::min(chooseLength(W), MaxVisits / W.At.Visits);
  Buffer Over = chooseBuffer(W, {Count});
  const Type *T = W.Types.pointerTo(Over.element());
  Variable *At = W.declare("at", T, B.clone(Over.Base));
  Stmt *Loop = W.emit(B.statement(StmtKind::For));
  Variable *I = Loop->Counter = W.A.Code.add(Variable{
      W.name("i"), W.Types.intType(), Variable::Storage::Local, B.literal(0)});
  Loop->Value = B.binary(Op::Lt, B.variable(I), B.literal(Count));
  Loop->Advance = B.binary(
      Op::Comma, B.assign(B.variable(I), B.literal(1), Op::Add),
      B.assign(B.variable(At), B.offset(B.variable(At), B.literal(1))));
  Loop->Rolled = W.Features.chance("rolled-loops", 50);
  W.inBlock(Loop->Body, [&] {
    W.enterLoop({I, 0, Count - 1});
    W.offer(B.deref(B.variable(At)), Over.IsWritable);
    writeBlock(W, 1);
  });
}

static bool mayNest(const Writer &W) { return W.At.Level < MaxLevel; }
static bool mayLoop(const Writer &W) { return W.mayLoop(/*Trips=*/2); }
static bool mayCall(const Writer &W) { return W.At.CallDepth < 2; }
/// Linux 6.12 fails with an internal error on some callbacks within others.
static bool isInProgram(const Writer &W) { return !W.At.CallDepth; }
static bool mayLock(const Writer &W) { return W.may(TakesLocks); }
static bool hasPacket(const Writer &W) {
  return W.At.Packet || (W.may(ReadsPacket) && W.At.Context);
}
/// What may move the packet makes every pointer into it stale.
static bool holdsNothing(const Writer &W) {
  return !W.At.CallDepth && !W.At.Packet && W.At.Releases.empty();
}
static bool mayChangePacket(const Writer &W) {
  return holdsNothing(W) && W.may(WritesPacket);
}

namespace {
struct StatementForm {
  /// Empty if the form is always allowed.
  StringRef Feature;
  unsigned Weight;
  void (*Write)(Writer &);
  bool (*Fits)(const Writer &) = nullptr;
};
} // namespace

constexpr StatementForm Statements[] = {
    {"", 10, writeAssignment},
    {"indexing", 14, writeElementAccess},
    {"", 7, writeIf, mayNest},
    {"", 3, writeGuard},
    {"loops", 9, writeLoop, mayLoop},
    {"pointer-loops", 4, writeWalk, mayLoop},
    {"switch", 3, writeSwitch, mayNest},
    {"variables", 3, writeGlobal},
    {"atomics", 3, writeAtomicAdd},
    {"copies", 4, writeCopy},
    {"sized-helpers", 8, writeFill},
    {"event-output", 4, writeOutput},
    {"ring-records", 5, writeRingRecord, mayNest},
    {"maps", 8, writeLookup},
    {"maps", 2, writeMapChange},
    {"spin-locks", 3, writeLockedUpdate, mayLock},
    {"packets", 16, writeHeader, hasPacket},
    {"packets", 5, writePacketSkip, hasPacket},
    {"packet-changes", 4, writePacketChange, mayChangePacket},
    {"core-reads", 6, writeTaskRead},
    {"subprograms", 5, [](Writer &W) { use(W, writeCall(W)); }, mayCall},
    {"callbacks", 4, writeCallback, isInProgram},
    {"tail-calls", 4, writeTailCall, holdsNothing},
};

static void writeOneStatement(Writer &W) {
  // Once the program is long enough, only the first form is left.
  W.StatementsLeft -= W.StatementsLeft > 0;
  SmallVector<unsigned, 32> Weights;
  for (const StatementForm &F : Statements)
    Weights.push_back((W.StatementsLeft || Weights.empty()) &&
                              (!F.Fits || F.Fits(W))
                          ? F.Weight * W.Features.emphasis(F.Feature)
                          : 0);
  const StatementForm &Chosen = Statements[W.Source.weighted(Weights)];
  W.Features.use(Chosen.Feature);
  Chosen.Write(W);
}

void writeBlock(Writer &W, unsigned Average) {
  // The body of a function may be empty.
  W.Source.repeat("line", W.At.Level > 0, Average + (W.At.Level > 0),
                  MaxStatements, [&] { writeOneStatement(W); });
}

void writeResult(Writer &W, bool IsBit) {
  Choices::Scope Whole(W.Source, "result");
  Builder &B = W.B;
  auto Verdict = [&] { return B.literal(W.Source.pick(W.At.Results)); };
  enum { Constant, Value, Choice, Truth, InRange };
  switch (W.Source.weighted({4, IsBit ? 0U : 5, 4, 2, 1})) {
  case Constant:
    return W.leave(Verdict());
  case Value:
    return W.leave(writeValue(W));
  case Choice: {
    Expr *Test = writeTest(W), *Then = Verdict();
    return W.leave(B.conditional(Test, Then, Verdict()));
  }
  case Truth:
    return W.leave(B.unary(Op::LogicalNot, writeTest(W)));
  default:
    uint64_t High = IsBit ? 1 : chooseLength(W) - 1;
    return W.leave(B.variable(writeBounded(W, "result", 0, High).Var));
  }
}

} // namespace bpfhunt::loadable
