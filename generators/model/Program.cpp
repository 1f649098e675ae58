#include "generators/model/Program.h"

#include "llvm/ADT/STLExtras.h"

namespace bpfhunt {

bool Declaration::has(StringRef Attribute) const {
  return llvm::is_contained(Attributes, Attribute);
}

bool Expr::isPlace() const {
  switch (Kind) {
  case ExprKind::Variable:
  case ExprKind::Member:
  case ExprKind::Index:
  case ExprKind::Deref:
    return true;
  case ExprKind::Repeat:
    return Operands[1]->isPlace();
  default:
    return false;
  }
}

std::optional<unsigned> Expr::bits() const {
  return Kind == ExprKind::Member ? member().Bits : std::nullopt;
}

const Member &Expr::member() const {
  assert(Kind == ExprKind::Member);
  return Operands[0]->Ty->members()[Value];
}

Function *Program::add(Function F) {
  return Functions.emplace_back(&AllFunctions.emplace_back(std::move(F)));
}

const Type *Program::typeOf(const Function &F) {
  if (F.Typedef)
    return F.Typedef;
  std::vector<Member> Parameters;
  for (const Variable *V : F.Parameters)
    Parameters.push_back({.Name = V->Name, .Ty = V->Ty, .Tags = V->Tags});
  return Types.function(F.Result, std::move(Parameters), F.Variadic);
}

Function *Program::function(StringRef Name) const {
  return *llvm::find_if(Functions,
                        [&](Function *F) { return F->Name == Name; });
}

std::string labelName(uint64_t Number) { return "l" + std::to_string(Number); }

bool hasQualifier(const Type *T, TypeKind Qualifier) {
  for (; T->isSugar(); T = T->Base)
    if (T->Kind == Qualifier)
      return true;
  return false;
}

void forEachExpr(Expr *Root, function_ref<void(Expr &)> Visit) {
  if (!Root)
    return;
  Visit(*Root);
  for (Expr *Operand : Root->Operands)
    forEachExpr(Operand, Visit);
}

void forEachStmt(const Block &Body, function_ref<void(Stmt &)> Visit) {
  for (Stmt *S : Body) {
    Visit(*S);
    forEachStmt(S->Body, Visit);
    forEachStmt(S->Else, Visit);
  }
}

void forEachExpr(const Block &Body, function_ref<void(Expr &)> Visit) {
  forEachStmt(Body, [&](Stmt &S) {
    if (S.Counter)
      forEachExpr(S.Counter->Initial, Visit);
    forEachExpr(S.Value, Visit);
    forEachExpr(S.Advance, Visit);
    for (const AsmOperand &Operand : S.Asm.Outputs)
      forEachExpr(Operand.Value, Visit);
    for (const AsmOperand &Operand : S.Asm.Inputs)
      forEachExpr(Operand.Value, Visit);
  });
}

void forEachExpr(const Function &F, function_ref<void(Expr &)> Visit) {
  for (const Variable *V : F.Locals)
    forEachExpr(V->Initial, Visit);
  forEachExpr(F.Body, Visit);
}

} // namespace bpfhunt
