#include "generators/model/Builder.h"

#include "generators/model/Arithmetic.h"

namespace bpfhunt {

/// The width of the bitfield that \p E stands for. Clang looks through
/// assignments and commas when it promotes one.
static std::optional<unsigned> bitfieldWidth(const Expr *E) {
  if (E->Kind == ExprKind::Assign)
    return bitfieldWidth(E->Operands[0]);
  if (E->Operator == Op::Comma)
    return bitfieldWidth(E->Operands[1]);
  return E->bits();
}

Expr *Builder::constant(const Type *T, Word Value) {
  return P.add(
      Expr{.Kind = ExprKind::Constant, .Ty = T->Plain, .Value = fit(Value, T)});
}

Expr *Builder::literal(Word Value) {
  for (unsigned Bits : {32, 64})
    for (bool Signed : {true, false})
      if (extend(Value, Bits, Signed) == Value)
        return constant(Types.integer(Bits, Signed), Value);
  return constant(Types.integer(64, false), Value);
}

Expr *Builder::zero(const Type *T, StringRef Text) {
  return wrapper(Text.str(), P.add(Expr{ExprKind::Constant, T->Plain}));
}

static const Type *charPointer(TypeTable &Types) {
  return Types.pointerTo(Types.scalar(TypeKind::Integer, "char", 1, true));
}

Expr *Builder::string(StringRef Text) {
  return P.add(Expr{
      .Kind = ExprKind::String, .Ty = charPointer(Types), .Text = Text.str()});
}

Function *Builder::function(std::string Name, const Type *T, Linkage Link) {
  Function *F = P.add(Function(std::move(Name), T->element(), Link));
  for (const Member &M : T->members())
    F->Parameters
        .emplace_back(
            P.add(Variable(M.Name, M.Ty, Variable::Storage::Parameter)))
        ->Tags = M.Tags;
  F->Variadic = T->Plain->Variadic;
  F->Typedef = T->isSugar() ? T : nullptr;
  return F;
}

Expr *Builder::bytesAt(Expr *Pointer) {
  return cast(Pointer, charPointer(Types));
}

Expr *Builder::variable(Variable *V) {
  return P.add(Expr{.Kind = ExprKind::Variable, .Ty = V->Ty, .Var = V});
}

Expr *Builder::member(Expr *Record, unsigned Number) {
  return P.add(Expr{.Kind = ExprKind::Member,
                    .Ty = Record->Ty->members()[Number].Ty,
                    .Operands = {Record},
                    .Value = Number});
}

Expr *Builder::index(Expr *Base, Expr *Index, uint64_t Extent) {
  if (Base->Ty->is(TypeKind::Array))
    Extent = Base->Ty->Plain->Count.value_or(Extent);
  return P.add(Expr{.Kind = ExprKind::Index,
                    .Ty = Base->Ty->element(),
                    .Operands = {Base, convert(Index, promoted(Index))},
                    .Value = Extent});
}

Expr *Builder::deref(Expr *Pointer) {
  if (Pointer->Kind == ExprKind::AddressOf)
    return Pointer->Operands[0];
  return P.add(Expr{ExprKind::Deref, Pointer->Ty->element(), {Pointer}});
}

Expr *Builder::addressOf(Expr *Place) {
  if (Place->Kind == ExprKind::Deref)
    return Place->Operands[0];
  return P.add(Expr{ExprKind::AddressOf, Types.pointerTo(Place->Ty), {Place}});
}

Expr *Builder::labelAddress(unsigned Label) {
  return P.add(Expr{
      .Kind = ExprKind::LabelAddress, .Ty = voidPointer(), .Value = Label});
}

Expr *Builder::functionAddress(Function *F) {
  std::vector<Member> Parameters;
  for (const Variable *V : F->Parameters)
    Parameters.push_back({"", V->Ty});
  const Type *T = Types.function(F->Result, std::move(Parameters), F->Variadic);
  return P.add(Expr{.Kind = ExprKind::FunctionAddress,
                    .Ty = Types.pointerTo(T),
                    .Callee = F});
}

Expr *Builder::cast(Expr *E, const Type *To) {
  To = To->Plain;
  if (E->Ty->Plain == To && !bitfieldWidth(E))
    return E;
  if (To->is(TypeKind::Integer)) {
    if (E->Kind == ExprKind::Constant && To->size() >= 4 && To->size() <= 8)
      return constant(To, E->Value);
    // This cast discards all that the one below it changed.
    if (E->Kind == ExprKind::Cast && E->Ty->is(TypeKind::Integer) &&
        E->Ty->size() >= To->size() && E->Operands[0]->Ty->isIntegral())
      return cast(E->Operands[0], To);
  }
  return P.add(Expr{ExprKind::Cast, To, {E}});
}

Expr *Builder::convert(Expr *E, const Type *To) {
  if (E->Ty->Plain == To->Plain)
    return E;
  return P.add(Expr{.Kind = ExprKind::Cast,
                    .Ty = To->Plain,
                    .Operands = {E},
                    .Implicit = true});
}

const Type *Builder::promoted(const Expr *E) {
  const Type *T = E->Ty->Plain;
  if (!T->isIntegral())
    return T;
  unsigned Width = bitfieldWidth(E).value_or(T->width());
  if (Width <= 32)
    return Types.integer(32, Width < 32 || T->isSigned());
  return Types.integer(T->width(), T->isSigned());
}

const Type *Builder::common(const Expr *Left, const Expr *Right) {
  const Type *A = promoted(Left), *B = promoted(Right);
  if (A->size() != B->size())
    return A->size() > B->size() ? A : B;
  return A->isSigned() ? B : A;
}

Expr *Builder::unary(Op Operator, Expr *Operand) {
  auto Sized = [&](unsigned Least, bool Signed) {
    return Types.integer(std::clamp(Operand->Ty->width(), Least, 64u), Signed);
  };
  const Type *From = nullptr, *Result = nullptr;
  switch (Operator) {
  case Op::Negate:
  case Op::Complement:
    From = Result = promoted(Operand);
    break;
  case Op::LogicalNot:
    From = Operand->Ty;
    Result = Types.intType();
    break;
  case Op::ByteSwap:
    From = Result = Sized(16, false);
    break;
  case Op::BitReverse:
    From = Result = Sized(8, false);
    break;
  case Op::Abs:
    From = Result = Sized(32, true);
    break;
  default:
    From = Sized(32, false);
    Result = Types.intType();
  }
  return P.add(
      Expr{ExprKind::Unary, Result, {convert(Operand, From)}, Operator});
}

Expr *Builder::binary(Op Operator, Expr *Left, Expr *Right) {
  auto Make = [&](const Type *Result, const Type *OfLeft, const Type *OfRight) {
    return P.add(Expr{ExprKind::Binary,
                      Result->Plain,
                      {convert(Left, OfLeft), convert(Right, OfRight)},
                      Operator});
  };
  switch (Operator) {
  case Op::Comma:
    return Make(Right->Ty, Left->Ty, Right->Ty);
  case Op::LogicalAnd:
  case Op::LogicalOr:
    return Make(Types.intType(), Left->Ty, Right->Ty);
  case Op::Shl:
  case Op::Shr:
    return Make(promoted(Left), promoted(Left), promoted(Right));
  case Op::RotateLeft:
  case Op::RotateRight: {
    const Type *T =
        Types.integer(std::clamp(Left->Ty->width(), 8u, 64u), false);
    return Make(T, T, T);
  }
  default: {
    const Type *T = common(Left, Right);
    return Make(isComparison(Operator) ? Types.intType() : T, T, T);
  }
  }
}

Expr *Builder::offset(Expr *Pointer, Expr *Count) {
  return P.add(Expr{ExprKind::Binary, Pointer->Ty, {Pointer, Count}, Op::Add});
}

Expr *Builder::distance(Expr *To, Expr *From) {
  return P.add(
      Expr{ExprKind::Binary, Types.integer(64, true), {To, From}, Op::Sub});
}

Expr *Builder::conditional(Expr *Condition, Expr *Then, Expr *Else) {
  const Type *T = common(Then, Else);
  return P.add(Expr{ExprKind::Conditional,
                    T,
                    {Condition, convert(Then, T), convert(Else, T)}});
}

Expr *Builder::assign(Expr *Place, Expr *Value, Op Operator) {
  Expr E{ExprKind::Assign, Place->Ty->Plain, {Place}, Operator};
  if (Operator == Op::None) {
    E.Operands.push_back(convert(Value, Place->Ty));
  } else {
    const Expr *Operation = binary(Operator, Place, Value);
    E.Computed = Operation->Ty;
    E.Operands.push_back(Operation->Operands[1]);
  }
  return P.add(std::move(E));
}

Expr *Builder::call(Function *Callee, std::vector<Expr *> Arguments,
                    Expr *Pointer) {
  for (size_t I = 0; I < Arguments.size(); ++I)
    Arguments[I] = convert(Arguments[I], Callee->Parameters[I]->Ty);
  if (Pointer)
    Arguments.push_back(Pointer);
  return P.add(Expr{.Kind = ExprKind::Call,
                    .Ty = Callee->Result->Plain,
                    .Operands = std::move(Arguments),
                    .Callee = Pointer ? nullptr : Callee});
}

Expr *Builder::list(const Type *T, std::vector<Expr *> Elements) {
  for (size_t I = 0; I < Elements.size(); ++I)
    Elements[I] =
        convert(Elements[I], T->isRecord() ? T->members()[I].Ty : T->element());
  return P.add(Expr{ExprKind::List, T->Plain, std::move(Elements)});
}

Expr *Builder::fieldInfo(Expr *Place, unsigned Query) {
  return P.add(Expr{.Kind = ExprKind::FieldInfo,
                    .Ty = Types.integer(32, false),
                    .Operands = {Place},
                    .Value = Query});
}

Expr *Builder::typeQuery(ExprKind Kind, const Type *About, unsigned Query) {
  unsigned Bits = Kind == ExprKind::TypeInfo ? 32 : 64;
  return P.add(Expr{.Kind = Kind,
                    .Ty = Types.integer(Bits, false),
                    .Value = Query,
                    .Computed = Types.pointerTo(About)});
}

Expr *Builder::wrapper(std::string Text, Expr *Operand) {
  return P.add(Expr{.Kind = ExprKind::Wrapper,
                    .Ty = Operand->Ty->Plain,
                    .Operands = {Operand},
                    .Text = std::move(Text)});
}

Expr *Builder::hole(const Type *T) { return P.add(Expr{ExprKind::Hole, T}); }

Expr *Builder::repeat(Expr *Innermost, Expr *Wrapper, uint64_t Count) {
  return P.add(Expr{.Kind = ExprKind::Repeat,
                    .Ty = Wrapper->Ty,
                    .Operands = {Innermost, Wrapper},
                    .Value = Count});
}

Expr *Builder::clone(const Expr *E) {
  Expr *Copy = P.add(*E);
  for (Expr *&Operand : Copy->Operands)
    Operand = clone(Operand);
  return Copy;
}

Stmt *Builder::statement(StmtKind Kind, Expr *Value, Block Body, Block Else) {
  return P.add(Stmt{Kind, Value, std::move(Body), std::move(Else)});
}

Stmt *Builder::declare(Variable *V) {
  return P.add(Stmt{.Kind = StmtKind::Declare, .Counter = V});
}

Stmt *Builder::labelled(StmtKind Kind, unsigned Label) {
  return P.add(Stmt{.Kind = Kind, .Number = Label});
}

} // namespace bpfhunt
