// The ways to bring a number within limits. Each works on the very variable
// that is then used, with operations whose ranges the verifier follows. It
// follows no remainder and no quotient, so those are only ever the input.

#include "generators/loadable/Constructs.h"
#include "generators/programs/parts/Parts.h"

#include <bit>

namespace bpfhunt::loadable {

constexpr uint64_t Lengths[] = {4,  8,  16, 2,  3,   6,   10,
                                20, 32, 40, 64, 100, 128, 256};
constexpr unsigned MaxCases = 8, MaxTerms = 4;

uint64_t chooseLength(Writer &W) { return W.Source.pick(Lengths); }

static bool needsLowerLimit(const Bounded &N) {
  return N.Low || N.Var->Ty->isSigned();
}

/// `n <= High` or `n < High + 1`.
static Expr *isAtMost(Writer &W, const Bounded &N) {
  bool IsStrict = W.Source.chance(50);
  return W.B.binary(IsStrict ? Op::Lt : Op::Le, W.B.variable(N.Var),
                    W.B.literal(N.High + IsStrict));
}

static void set(Writer &W, const Bounded &N, Expr *Value,
                Op Operator = Op::None) {
  W.perform(W.B.assign(W.B.variable(N.Var), Value, Operator));
}

/// `if (n < Low || n > High) return;`
static void byCheck(Writer &W, const Bounded &N) {
  Expr *Upper = isAtMost(W, N);
  bool IsApart = W.Source.chance(30), IsUpperFirst = W.Source.chance(30);
  if (!needsLowerLimit(N))
    return W.require(Upper);
  Expr *Lower = W.B.binary(Op::Ge, W.B.variable(N.Var), W.B.literal(N.Low));
  auto [First, Second] =
      IsUpperFirst ? std::pair(Upper, Lower) : std::pair(Lower, Upper);
  if (!IsApart)
    return W.require(W.B.binary(Op::LogicalAnd, First, Second));
  W.require(First);
  W.require(Second);
}

/// `n &= 15;`
static void byMask(Writer &W, const Bounded &N) {
  set(W, N, W.B.literal(std::bit_floor(N.High - N.Low + 1) - 1), Op::And);
  if (N.Low)
    set(W, N, W.B.literal(N.Low), Op::Add);
}

/// `if (n > High) n = High;`, or the same with `?:`.
static void byClamp(Writer &W, const Bounded &N) {
  Builder &B = W.B;
  bool IsSelect = W.Source.chance(40), ResetsToLow = W.Source.chance(20);
  auto Limit = [&](Op Beyond, uint64_t Edge, uint64_t Instead) {
    Expr *Test = B.binary(Beyond, B.variable(N.Var), B.literal(Edge));
    if (IsSelect)
      return set(W, N,
                 B.conditional(Test, B.literal(Instead), B.variable(N.Var)));
    W.inBlock(W.emit(B.statement(StmtKind::If, Test))->Body,
              [&] { set(W, N, B.literal(Instead)); });
  };
  if (needsLowerLimit(N))
    Limit(Op::Lt, N.Low, N.Low);
  Limit(Op::Gt, N.High, ResetsToLow ? N.Low : N.High);
}

/// `n >>= 28;`
static void byShift(Writer &W, const Bounded &N) {
  unsigned Kept = std::bit_width(N.High + 1) - 1;
  set(W, N, W.B.literal(N.Var->Ty->width() - Kept), Op::Shr);
}

/// `switch (x) { case 0: n = 8; break; ... }`
static void byCases(Writer &W, const Bounded &N) {
  Builder &B = W.B;
  Expr *Subject = writeValue(W);
  Stmt *Switch = W.emit(
      B.statement(StmtKind::Switch, B.convert(Subject, B.promoted(Subject))));
  W.inBlock(Switch->Body, [&] {
    Word Next = 0;
    W.Source.repeat("case", 1, 4, MaxCases, [&] {
      Next += W.Source.chance(20) ? W.Source.magnitude(1, 20) : 0;
      W.emit(W.A.Code.add(
          Stmt{.Kind = StmtKind::Case, .Low = Next, .High = Next}));
      ++Next;
      set(W, N, B.literal(W.Source.between(N.Low, N.High)));
      W.emit(B.statement(StmtKind::Break));
    });
  });
}

/// `if (x) n += 4;`, a few times.
static void byCounting(Writer &W, const Bounded &N) {
  uint64_t Room = N.High - N.Low;
  W.Source.repeat("term", 1, 2, MaxTerms, [&] {
    uint64_t Step = W.Source.magnitude(1, std::max<uint64_t>(Room, 1));
    Expr *Test = writeTest(W);
    if (Step > Room)
      return;
    Room -= Step;
    W.inBlock(W.emit(W.B.statement(StmtKind::If, Test))->Body,
              [&] { set(W, N, W.B.literal(Step), Op::Add); });
  });
}

/// `while (n < High) { if (found) break; ++n; }`
static void bySearch(Writer &W, const Bounded &N) {
  Builder &B = W.B;
  Stmt *Loop = W.emit(B.statement(
      StmtKind::While, B.binary(Op::Lt, B.variable(N.Var), B.literal(N.High))));
  W.inBlock(Loop->Body, [&] {
    // To go on without the step would never end.
    W.enterLoop({N.Var, N.Low, N.High - 1}, /*MayContinue=*/false);
    writeBlock(W, 0);
    if (W.Source.chance(60))
      W.emit(B.statement(StmtKind::If, writeTest(W),
                         {B.statement(StmtKind::Break)}));
  });
  Loop->Body.push_back(
      B.perform(B.assign(B.variable(N.Var), B.literal(1), Op::Add)));
}

/// libbpf's barrier_var().
static void hideFromOptimizer(Writer &W, Variable *V) {
  if (W.Features.chance("barriers", 25))
    W.emit(W.B.statement(StmtKind::Asm))->Asm.Outputs = {
        {"+r", W.B.variable(V)}};
}

Bounded writeBounded(Writer &W, StringRef Role, uint64_t Low, uint64_t High) {
  Choices::Scope Whole(W.Source, "bounded");
  const Type *T = chooseInteger(W.A);
  // The extensions of narrow types are so common a cause that they hide others.
  bool MayBeNarrow = W.Source.chance(40);
  if (T->size() < 4 && (!MayBeNarrow || High >> (T->width() - 1)))
    T = W.Types.integer(32, T->isSigned());
  unsigned MayShift = !T->isSigned() && !Low && High;
  enum { Check, Mask, Clamp, Shift, Cases, Counting, Search };
  unsigned MaySearch = High > Low && W.mayLoop(High);
  constexpr void (*Ways[])(Writer &, const Bounded &) = {
      byCheck, byMask, byClamp, byShift, byCases, byCounting, bySearch};
  size_t Way = W.Features.choose({{"", 10},
                                  {"masks", 8},
                                  {"clamps", 6},
                                  {"shifts", 2 * MayShift},
                                  {"switch", 3},
                                  {"counted-bounds", 4},
                                  {"search-loops", 5 * MaySearch}});
  // `length = header->words * 4`
  uint64_t Scale = W.Source.pick({2, 4, 8});
  if (!W.Features.chance("scaled-bounds", !Low && High >= 2 * Scale ? 25 : 0))
    Scale = 1;

  Expr *Initial = Way >= Cases ? W.B.literal(Low) : writeSource(W);
  Bounded N{W.declare(Role, T, Initial), Low, High / Scale};
  if (Way < Cases)
    hideFromOptimizer(W, N.Var);
  Ways[Way](W, N);
  hideFromOptimizer(W, N.Var);
  if (Scale > 1)
    set(W, N, W.B.literal(Scale), Op::Mul);
  N.High *= Scale;
  W.offer(W.B.variable(N.Var), /*IsWritable=*/false);
  return W.At.Bounds.emplace_back(N);
}

Bounded chooseBounded(Writer &W, StringRef Role, uint64_t Low, uint64_t Most) {
  Choices::Scope Whole(W.Source, "bound");
  std::vector<Bounded> Fit;
  llvm::copy_if(W.At.Bounds, std::back_inserter(Fit), [&](const Bounded &N) {
    return N.Low >= Low && N.High <= Most;
  });
  if (W.Source.chance(Fit.empty() ? 0 : W.At.MayLeaveLoop ? 80 : 40))
    return pickRecent(W.Source, Fit);
  return writeBounded(W, Role, Low, std::min(Low + chooseLength(W) - 1, Most));
}

} // namespace bpfhunt::loadable
