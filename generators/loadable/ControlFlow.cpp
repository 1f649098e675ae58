// The table of statements, and those that hold others.

#include "generators/loadable/Constructs.h"
#include "generators/programs/parts/Parts.h"

namespace bpfhunt::loadable {

constexpr unsigned MaxStatements = 8, MaxLevel = 3, MaxCases = 6;
/// The verifier walks every pass of a loop, on every path.
constexpr uint64_t MaxVisits = 32;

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
    W.inBlock(Body.emplace_back(B.statement(StmtKind::Scope))->Body,
              [&] { writeBlock(W, 1); });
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
  enum { Constant, Variable, Both };
  size_t Kind = W.Source.weighted({5, 4, 3});
  if (Kind == Variable) {
    Bounded N = chooseBounded(W, "limit", 0, Most);
    Trips = std::max<uint64_t>(N.High, 1);
    Limit = B.variable(N.Var);
  }
  const Type *T = chooseInteger(W.A);
  bool IsDown = W.Source.chance(Kind == Both ? 0 : 15);
  Stmt *Loop = B.statement(StmtKind::For);
  auto *I = Loop->Counter = W.A.Code.add(
      bpfhunt::Variable{W.name("i"), T, bpfhunt::Variable::Storage::Local,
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
    W.At.Visits *= Trips;
    W.At.MayLeaveLoop = true;
    W.At.Bounds.push_back({I, IsDown, Trips - !IsDown});
    W.offer(B.variable(I), /*IsWritable=*/false);
    writeBlock(W, 1);
  });
}

static bool mayNest(const Writer &W) { return W.At.Level < MaxLevel; }
static bool mayLoop(const Writer &W) {
  return mayNest(W) && W.At.Visits <= MaxVisits / 2;
}
static bool mayCall(const Writer &W) { return W.At.CallDepth < 2; }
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
    {"callbacks", 4, writeCallback, mayCall},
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
