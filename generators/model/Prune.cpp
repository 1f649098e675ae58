#include "generators/model/Prune.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace bpfhunt {
namespace {

/// All that the program's visible functions reach.
struct Uses {
  explicit Uses(const Program &P);
  void note(Function *F);
  void note(const Variable *V);
  void note(Expr &E);

  llvm::DenseSet<const Variable *> Variables;
  llvm::DenseSet<Function *> Functions;
  llvm::DenseSet<Function *> AddressTaken;
  llvm::DenseSet<Expr *> DirectCalls;
};

} // namespace

Uses::Uses(const Program &P) {
  for (Function *F : P.Functions)
    if (!F->isStatic() && !F->isExtern())
      note(F);
  for (Variable *V : P.Globals)
    if (V->Section == MapsSection)
      note(V);
}

void Uses::note(Function *F) {
  if (Functions.insert(F).second)
    forEachExpr(F->Body, [&](Expr &E) { note(E); });
}

void Uses::note(const Variable *V) {
  if (!V || !Variables.insert(V).second)
    return;
  note(static_cast<const Variable *>(V->AliasOf));
  forEachExpr(V->Initial, [&](Expr &Part) { note(Part); });
}

void Uses::note(Expr &E) {
  note(E.Var);
  if (!E.Callee)
    return;
  note(E.Callee);
  if (E.Kind == ExprKind::Call)
    DirectCalls.insert(&E);
  else
    AddressTaken.insert(E.Callee);
}

/// Drops one unused parameter, if there is any.
static bool dropParameter(Program &P, const Uses &Used,
                          std::vector<Call> &Calls) {
  for (Function *F : P.Functions) {
    if (F->isExtern() || Used.AddressTaken.contains(F))
      continue;
    auto Unused = llvm::find_if(F->Parameters, [&](Variable *V) {
      return !Used.Variables.contains(V);
    });
    if (Unused == F->Parameters.end())
      continue;
    size_t Index = Unused - F->Parameters.begin();
    F->Parameters.erase(Unused);
    for (Expr *E : Used.DirectCalls)
      if (E->Callee == F)
        E->Operands.erase(E->Operands.begin() + Index);
    for (Call &C : Calls)
      if (C.Function == F->Name)
        C.Arguments.erase(C.Arguments.begin() + Index);
    return true;
  }
  return false;
}

static void dropUnusedLabels(Function &F) {
  llvm::DenseSet<unsigned> Used;
  auto NoteAddress = [&](Expr &E) {
    if (E.Kind == ExprKind::LabelAddress)
      Used.insert(E.Value);
  };
  forEachExpr(F, NoteAddress);
  forEachStmt(F.Body, [&](Stmt &S) {
    if (S.Kind == StmtKind::Goto)
      Used.insert(S.Number);
    Used.insert_range(S.Asm.Labels);
  });

  auto IsUnused = [&](Stmt *S) {
    return S->Kind == StmtKind::Label && !Used.contains(S->Number);
  };
  llvm::erase_if(F.Body, IsUnused);
  forEachStmt(F.Body, [&](Stmt &S) {
    llvm::erase_if(S.Body, IsUnused);
    llvm::erase_if(S.Else, IsUnused);
  });
}

void prune(Program &P, std::vector<Call> &Calls) {
  // An argument that goes may have been the last use of something else.
  Uses Used(P);
  for (;; Used = Uses(P)) {
    llvm::erase_if(P.Functions,
                   [&](Function *F) { return !Used.Functions.contains(F); });
    if (!dropParameter(P, Used, Calls))
      break;
  }
  auto IsUnused = [&](Variable *V) { return !Used.Variables.contains(V); };
  llvm::erase_if(P.Globals, IsUnused);
  for (Function *F : P.Functions) {
    llvm::erase_if(F->Locals, IsUnused);
    dropUnusedLabels(*F);
  }
}

} // namespace bpfhunt
