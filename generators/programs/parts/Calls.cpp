// Calls of the program's own functions, of externs and helpers, and of what
// does not return. A function calls only earlier ones, so none recurses.

#include "generators/programs/parts/Parts.h"

#include "llvm/ADT/STLExtras.h"

namespace bpfhunt {

constexpr unsigned MaxHelper = 200;

static Expr *writeArgument(Author &A, const Variable &Parameter) {
  if (Parameter.Ty->isIntegral())
    return writeExpression(A, 1);
  if (Parameter.Ty->isRecord())
    return writeRecord(A, Parameter.Ty);
  if (Parameter.Extent == 0) {
    // The callee may take the memory of this function's root for another type.
    Expr *Handle = A.B.variable(A.Now.F->Parameters.front());
    return Handle->Ty == Parameter.Ty ? Handle
                                      : A.B.cast(Handle, A.B.voidPointer());
  }
  const Type *Element = Parameter.Ty->element();
  if (Parameter.Extent == 1 && !Element->isSugar())
    return writeAddress(A, Element);
  for (Variable *Own : A.Now.F->Parameters)
    if (Own->Ty == Parameter.Ty && Own->Extent >= Parameter.Extent)
      return A.B.variable(Own);
  Variable *Spare = spareGlobal(A, A.Types.arrayOf(Element, Parameter.Extent));
  return A.B.addressOf(A.B.index(A.B.variable(Spare), A.B.literal(0)));
}

/// A global that the optimizer cannot see through, or a choice between that and
/// the function itself.
static Expr *pointerTo(Author &A, Function *F) {
  Expr *Address = A.B.functionAddress(F);
  Variable *Pointer =
      A.Code.add(Variable("", Address->Ty, Variable::Storage::Global, Address));
  A.Code.Globals.push_back(Pointer);
  if (!A.Source.chance(30))
    return A.B.variable(Pointer);
  return A.B.conditional(writeCondition(A), A.B.clone(Address),
                         A.B.variable(Pointer));
}

Stmt *writeLocalCall(Author &A) {
  auto [Callee, Observed] = A.Source.pick(A.Callable);
  bool Indirect = A.Features.chance("indirect-calls", 40);
  std::vector<Expr *> Arguments;
  for (const Variable *Parameter : Callee->Parameters) {
    Arguments.push_back(writeArgument(A, *Parameter));
    if (Parameter->Ty->is(TypeKind::Pointer) && Parameter->Extent)
      Observed.push_back(A.B.deref(Arguments.back()));
  }
  for (Expr *Place : Observed)
    observe(A, Place);
  Expr *Pointer = Indirect ? pointerTo(A, Callee) : nullptr;
  return writeUseOf(A, A.B.call(Callee, std::move(Arguments), Pointer));
}

Function *declareExtern(Author &A, const Type *Result,
                        ArrayRef<const Type *> Parameters) {
  Function *F = A.Code.add(Function("", Result, Linkage::Extern));
  for (const Type *T : Parameters)
    F->Parameters.push_back(
        A.Code.add(Variable{"", T, Variable::Storage::Parameter}));
  return F;
}

/// Passing an object's address makes it live in memory.
static Expr *writeEscapingAddress(Author &A) {
  bool Whole = A.Source.chance(60);
  auto Accepts = [&](const Type *T) {
    return Whole ? !T->is(TypeKind::Pointer) && !T->isSugar() &&
                       !T->innermost()->isSugar()
                 : T->isIntegral();
  };
  return A.B.addressOf(
      writePlace(A, {.Accepts = Accepts, .Addressable = true}));
}

Stmt *writeExternCall(Author &A) {
  const Type *Result =
      A.Source.chance(80) ? chooseInteger(A) : A.Types.voidType();
  unsigned Helper = A.Features.chance("helper-calls", 50)
                        ? A.Source.between(1, MaxHelper)
                        : 0;
  // A helper has one prototype.
  while (Helper && llvm::any_of(A.Code.Functions, [&](Function *F) {
           return F->Helper == Helper;
         }))
    ++Helper;
  std::vector<const Type *> Parameters;
  std::vector<Expr *> Arguments;
  bool UsesStack = !Helper && A.Features.take("stack-arguments");
  A.Source.repeat("argument", 0, UsesStack ? 7 : 2,
                  UsesStack ? MaxArguments : RegisterArguments, [&] {
                    bool Pointer = A.Source.chance(30);
                    Parameters.push_back(
                        Pointer ? A.Types.pointerTo(A.Types.voidType())
                                : chooseInteger(A));
                    Arguments.push_back(Pointer ? writeEscapingAddress(A)
                                                : writeExpression(A, 1));
                  });
  Function *Callee = declareExtern(A, Result, Parameters);
  Callee->Helper = Helper;
  if (A.Features.chance("fast-calls", UsesStack ? 0 : 70))
    Callee->Attributes = {"bpf_fastcall"};
  return writeUseOf(A, A.B.call(Callee, std::move(Arguments)));
}

static Stmt *writeUnreachable(Author &A) {
  return A.B.statement(StmtKind::Unreachable);
}

static Stmt *writeNoreturnCall(Author &A) {
  Function *Callee = declareExtern(A, A.Types.voidType(), {});
  Callee->Attributes = {"noreturn"};
  return A.B.statement(StmtKind::Unreachable, A.B.call(Callee, {}));
}

static Stmt *writeTrap(Author &A) { return A.B.statement(StmtKind::Trap); }

constexpr Form Stops[] = {
    {"noreturn", 3, writeUnreachable},
    {"noreturn", 3, writeNoreturnCall},
    {"trap", 3, writeTrap},
};

/// An input that gets here is dropped from the case.
Stmt *writeStop(Author &A) {
  Stmt *Stop = writeOneOf(A, Stops);
  if (!A.Source.chance(75))
    return Stop;
  return A.B.statement(StmtKind::If, writeCondition(A), {Stop});
}

} // namespace bpfhunt
