// A whole function: its declarations, its body, a result that shows what the
// body did, and the calls that check it.

#include "generators/programs/accesses/Accesses.h"

#include "llvm/ADT/STLExtras.h"

namespace bpfhunt {

constexpr size_t MaxObserved = 16;
/// BTF has 22 bits for a line's number.
constexpr uint64_t LineLimit = 1 << 22;

static const Type *chooseResult(Author &A) {
  enum { Any, Wide, Void, TwoWords, Record };
  const Type *T = chooseInteger(A);
  switch (A.Features.choose(
      {{"", 5},
       {"", 12},
       {"", A.Features.weight("local-calls", 2)},
       {"two-word-results", A.Features.weight("local-calls", 10)},
       {"record-results",
        A.Records.empty() ? 0 : A.Features.weight("local-calls", 20)}})) {
  case Record:
    return chooseRecord(A, A.Source.chance(30) ? MaxSmallObject : 16, T);
  case TwoWords:
    return A.Types.integer(128, T->isSigned());
  case Any:
    return T;
  case Wide:
    return A.Types.integer(64, true);
  default:
    return A.Types.voidType();
  }
}

static void chooseAttributes(Author &A, Function &F) {
  if (A.Source.chance(A.Features.weight("local-calls", 40)))
    F.Link = Linkage::Static;
  else if (A.Features.chance("symbol-linkages", 40))
    F.Link = Linkage::Weak;
  if (A.Source.chance(A.Features.weight("local-calls", 50)))
    F.Attributes.push_back("noinline");
  if (A.Features.chance("function-attributes", 25))
    F.Section = A.Source.pick({"prog", "other"});
  if (A.Features.chance("function-attributes", 45))
    F.Attributes.push_back(
        A.Source.pick({"cold", "aligned(64)", "optnone", "minsize"}));
  if (A.Features.chance("large-line-numbers", 60))
    F.Line = LineLimit - 4 + A.Source.below(8);
}

/// `a ^ b * 3UL ^ c * 5UL`: the factors keep equal errors from cancelling.
static Expr *writeResult(Author &A) {
  Builder &B = A.B;
  const Type *Wide = A.Types.integer(64, false);
  std::vector<Expr *> Terms;
  if (A.Source.chance(A.Rules.IsAboutAccesses ? 25 : 70))
    Terms.push_back(writeExpression(A));
  llvm::append_range(Terms, ArrayRef(A.Now.Observed).take_front(MaxObserved));
  Expr *Result = nullptr;
  for (auto [I, Term] : llvm::enumerate(Terms)) {
    Expr *Bits = B.clone(Term);
    if (Bits->Ty->size() > 8)
      Bits = B.cast(B.binary(Op::Xor, Bits,
                             B.binary(Op::Shr, B.clone(Term), B.literal(63))),
                    Wide);
    Result =
        I == 0 ? Bits
               : B.binary(Op::Xor, Result,
                          B.binary(Op::Mul, Bits, B.constant(Wide, 2 * I + 1)));
  }
  // The high word is no mere extension of the low one.
  if (Result && A.Now.F->Result->isIntegral() && A.Now.F->Result->size() > 8)
    return B.binary(Op::Xor,
                    B.binary(Op::Shl,
                             B.cast(Result, A.Types.integer(128, false)),
                             B.literal(61)),
                    writeExpression(A, 1));
  return Result ? Result : B.literal(0);
}

/// Returns a copy of some record, with \p Result in one of its integers.
static void returnRecord(Author &A, Function &F, Expr *Result) {
  Builder &B = A.B;
  Variable *Own = addLocal(A, F.Result, B.list(F.Result, {}));
  Expr *Part = integerIn(A, B.variable(Own));
  F.Body.push_back(
      B.perform(B.assign(B.variable(Own), writeRecord(A, F.Result))));
  F.Body.push_back(B.perform(B.assign(Part, Result, Op::Xor)));
  F.Body.push_back(B.statement(StmtKind::Return, B.variable(Own)));
}

/// Places the labels that jumps still wait for, then returns.
static void writeEnding(Author &A, Function &F) {
  for (unsigned Label : A.Now.Targeted)
    if (!A.Now.Placed.count(Label))
      F.Body.push_back(A.B.labelled(StmtKind::Label, Label));
  // Without a barrier the result is made of what was stored, not of memory.
  bool Barrier = A.Features.chance("barriers", 60);
  Expr *Result = writeResult(A);
  if (F.Result->isRecord())
    return returnRecord(A, F, Result);
  if (!F.Body.empty() &&
      llvm::is_contained(
          {StmtKind::Return, StmtKind::Unreachable, StmtKind::Trap},
          F.Body.back()->Kind))
    return;
  if (Barrier)
    F.Body.push_back(writeMemoryBarrier(A));
  if (F.Result->isIntegral())
    F.Body.push_back(
        A.B.statement(StmtKind::Return, A.B.convert(Result, F.Result)));
}

/// The types of an access may be the function's own, or hidden in the caller.
static bool mayCallerObserve(Expr *Place) {
  bool May = true;
  forEachExpr(Place, [&](Expr &E) {
    May &= !(E.Var && E.Var->isAutomatic()) && !E.IsAccess && !E.isQuery();
  });
  return May;
}

void writeFunction(Author &A) {
  Function &F = *A.Code.add(Function{A.Types.freshName("f"), chooseResult(A)});
  A.Now = FunctionDraft{&F};
  chooseAttributes(A, F);
  declareRoot(A);
  declareParametersAndLocals(A);
  declareLabels(A);
  if (A.Features.chance("large-frames", 60))
    F.Body.push_back(writeLargeFrame(A));
  llvm::append_range(F.Body, A.Rules.Body(A));
  writeEnding(A, F);
  Function &Entry =
      A.Features.chance("access-helpers", 70) ? writeCallerOf(A, F) : F;
  // A CALL line has no way to pass a record or 128 bits.
  bool TakesWords = llvm::none_of(F.Parameters, [](const Variable *V) {
    return V->Ty->isRecord() || V->Ty->size() > 8;
  });
  if (F.Result->isIntegral() && F.Result->size() <= 8 && TakesWords)
    writeInputs(A, Entry);
  llvm::erase_if(A.Now.Observed, [](Expr *E) { return !mayCallerObserve(E); });
  A.Callable.push_back({&Entry, A.Now.Observed});
}

} // namespace bpfhunt
