// Values.

#include "generators/printers/IRFunctionPrinter.h"

#include "llvm/ADT/StringExtras.h"

namespace bpfhunt {

/// Taken in turn, these make an operation wider than it need be.
constexpr unsigned ExtraBits[] = {1, 8, 5, 31, 16, 0};

StringRef IRFunctionPrinter::opcodeOf(Op Operator, bool Signed) {
  struct Spelling {
    Op Operator;
    StringRef Unsigned, Signed;
  };
  static constexpr Spelling Spellings[] = {
      {Op::Add, "add", "add"},    {Op::Sub, "sub", "sub"},
      {Op::Mul, "mul", "mul"},    {Op::Div, "udiv", "sdiv"},
      {Op::Rem, "urem", "srem"},  {Op::And, "and", "and"},
      {Op::Or, "or", "or"},       {Op::Xor, "xor", "xor"},
      {Op::Shl, "shl", "shl"},    {Op::Shr, "lshr", "ashr"},
      {Op::Eq, "eq", "eq"},       {Op::Ne, "ne", "ne"},
      {Op::Lt, "ult", "slt"},     {Op::Le, "ule", "sle"},
      {Op::Gt, "ugt", "sgt"},     {Op::Ge, "uge", "sge"},
      {Op::Nand, "nand", "nand"}, {Op::Min, "umin", "min"},
      {Op::Max, "umax", "max"},   {Op::Exchange, "xchg", "xchg"}};
  const Spelling *Found = llvm::find_if(
      Spellings, [&](const Spelling &S) { return S.Operator == Operator; });
  return Signed ? Found->Signed : Found->Unsigned;
}

/// Whether the low bits of the result need only the low bits of the operands.
static bool isModular(Op Operator) {
  return llvm::is_contained(
      {Op::Add, Op::Sub, Op::Mul, Op::And, Op::Or, Op::Xor}, Operator);
}

/// A comparison gives an `i1`.
IRValue IRFunctionPrinter::arithmetic(Op Operator, const Type *T, IRValue Left,
                                      IRValue Right) {
  std::string Ty = Left.Ty;
  if (Left.isPointer() && Operator == Op::Sub) {
    Left = Body.convert(Left, "i64");
    return Body.binary("sub", Left, Body.convert(Right, "i64"));
  }
  Right = Body.convert(Right, Ty);
  if (Operator == Op::RotateLeft || Operator == Op::RotateRight)
    return Body.callDeclared(
        (Operator == Op::RotateLeft ? "llvm.fshl." : "llvm.fshr.") + Ty, Ty,
        {Left, Left, Right});

  // Past 64 bits, the other operations would need a library.
  bool AnyWidth =
      isComparison(Operator) || (isModular(Operator) && Operator != Op::Mul);
  if (T->isIntegral() && Left.width() <= (AnyWidth ? 64 : 32) &&
      Module.Style.take("odd-widths")) {
    std::string Wide = integerType(
        Left.width() + ExtraBits[Widenings++ % std::size(ExtraBits)]);
    Left = Body.convert(Left, Wide, T->isSigned());
    Right = Body.convert(Right, Wide, T->isSigned());
  }
  std::string Opcode = opcodeOf(Operator, T->isSigned()).str();
  // The evaluator lets no signed operation overflow.
  if (T->isSigned() &&
      llvm::is_contained({Op::Add, Op::Sub, Op::Mul, Op::Shl}, Operator) &&
      Module.Style.take("poison-flags"))
    Opcode += " nsw";
  if (isComparison(Operator))
    return Body.compare(Opcode, Left, Right);
  // The other lane holds zeros, which must not divide.
  if (Operator != Op::Div && Operator != Op::Rem && Left.width() <= 64 &&
      Module.Style.take("vector-operations"))
    return Body.convert(inLanes(Opcode, Left, Right), Ty);
  return Body.convert(Body.binary(Opcode, Left, Right), Ty);
}

/// The operation in the second lane of two vectors.
IRValue IRFunctionPrinter::inLanes(StringRef Opcode, const IRValue &Left,
                                   const IRValue &Right) {
  std::string Ty = "<2 x " + Left.Ty + ">";
  auto Insert = [&](const IRValue &V) {
    return Body.compute(Ty, "insertelement " + Ty + " zeroinitializer, " +
                                V.typed() + ", i32 1");
  };
  IRValue First = Insert(Left);
  IRValue Both = Body.binary(Opcode, First, Insert(Right));
  return Body.compute(Left.Ty, "extractelement " + Both.typed() + ", i32 1");
}

IRValue IRFunctionPrinter::offset(const Expr *E) {
  IRValue Pointer = value(E->Operands[0]);
  const Expr *Count = E->Operands[1];
  IRValue Bytes = Body.convert(value(Count), "i64", Count->Ty->isSigned());
  if (uint64_t Size = E->Ty->element()->size(); Size != 1)
    Bytes = Body.binary("mul", Bytes, integerConstant(64, Size));
  return Body.displace(Pointer, Bytes);
}

IRValue IRFunctionPrinter::biased(const Expr *E) {
  IRValue Pointer = value(E->Operands[0]), Bias = integerConstant(64, E->Value);
  IRValue Base = Body.binary("sub", Body.convert(Pointer, "i64"), Bias);
  Base =
      Body.compute("i64", "call i64 asm \"\", \"=r,0\"(" + Base.typed() + ")");
  return Body.displace(Body.convert(Base, Pointer.Ty), Bias);
}

IRValue IRFunctionPrinter::lowBits(const Expr *E, unsigned Bits) {
  std::string Ty = integerType(Bits);
  if (E->Kind == ExprKind::Binary && isModular(E->Operator) &&
      Bits < E->Ty->width() && Module.Style.take("narrow-operations")) {
    IRValue Left = lowBits(E->Operands[0], Bits);
    return Body.binary(opcodeOf(E->Operator, false), Left,
                       lowBits(E->Operands[1], Bits));
  }
  if (E->Kind == ExprKind::Cast && E->Ty->is(TypeKind::Integer) &&
      Bits <= E->Ty->width() && E->Operands[0]->Ty->isIntegral())
    return lowBits(E->Operands[0], Bits);
  return Body.convert(value(E), Ty, E->Ty->isSigned());
}

IRValue IRFunctionPrinter::convert(const IRValue &V, const Type *From,
                                   const Type *To) {
  if (To->is(TypeKind::Void))
    return V;
  if (To->is(TypeKind::Bool))
    return Body.isNonzero(V);
  return Body.convert(V, Globals.registerType(To), From->isSigned());
}

bool IRFunctionPrinter::isSpeculable(const Expr *E) const {
  switch (E->Kind) {
  case ExprKind::Constant:
  case ExprKind::LabelAddress:
    return true;
  case ExprKind::Variable:
    return Homes.count(E->Var) && Homes.at(E->Var).Register;
  case ExprKind::Binary:
    if (!isModular(E->Operator) && !isComparison(E->Operator))
      return false;
    [[fallthrough]];
  case ExprKind::Cast:
  case ExprKind::Conditional:
    return llvm::all_of(E->Operands,
                        [&](const Expr *Part) { return isSpeculable(Part); });
  default:
    return false;
  }
}

IRValue IRFunctionPrinter::choose(const IRValue &If, bool Speculate,
                                  function_ref<IRValue(bool Then)> Arm) {
  if (Speculate && Module.Style.take("speculation")) {
    IRValue Then = Arm(true);
    return Body.select(If, Then, Arm(false));
  }
  std::string Labels[] = {Body.newLabel(), Body.newLabel()};
  std::string End = Body.newLabel();
  Blocks.branch(If, Labels[0], Labels[1]);
  IRValue V;
  std::vector<std::string> Pairs;
  for (const std::string &Label : Labels) {
    Blocks.start(Label);
    V = Arm(Label == Labels[0]);
    Pairs.push_back("[ " + V.Text + ", %" + Blocks.current() + " ]");
    Blocks.jumpTo(End);
  }
  Blocks.start(End);
  return Body.compute(V.Ty, "phi " + V.Ty + " " + llvm::join(Pairs, ", "));
}

IRValue IRFunctionPrinter::condition(const Expr *E) {
  Op Operator = E->Kind == ExprKind::Assign ? Op::None : E->Operator;
  if (Operator == Op::LogicalNot)
    return Body.binary("xor", condition(E->Operands[0]), {"i1", "true"});
  if (Operator == Op::LogicalAnd || Operator == Op::LogicalOr)
    return choose(condition(E->Operands[0]), isSpeculable(E->Operands[1]),
                  [&](bool Then) {
                    return Then == (Operator == Op::LogicalAnd)
                               ? condition(E->Operands[1])
                               : integerConstant(1, Then);
                  });
  if (isComparison(Operator)) {
    IRValue Left = value(E->Operands[0]);
    return arithmetic(Operator, E->Operands[0]->Ty, Left,
                      value(E->Operands[1]));
  }
  return Body.isNonzero(value(E));
}

IRValue IRFunctionPrinter::unary(const Expr *E) {
  IRValue V = value(E->Operands[0]);
  auto Number = [&](Word N) { return integerConstant(V.width(), N); };
  auto Intrinsic = [&](const char *Name, ArrayRef<IRValue> Arguments) {
    return Body.callDeclared(Name + V.Ty, V.Ty, Arguments);
  };
  IRValue ZeroIsPoison = {"i1", "true"};
  switch (E->Operator) {
  case Op::Negate:
    return Body.binary("sub", Number(0), V);
  case Op::Complement:
    return Body.binary("xor", V, Number(-1));
  case Op::ByteSwap:
    return Intrinsic("llvm.bswap.", V);
  case Op::BitReverse:
    return Intrinsic("llvm.bitreverse.", V);
  case Op::LeadingZeros:
    return Intrinsic("llvm.ctlz.", {V, ZeroIsPoison});
  case Op::TrailingZeros:
    return Intrinsic("llvm.cttz.", {V, ZeroIsPoison});
  case Op::PopCount:
    return Intrinsic("llvm.ctpop.", V);
  case Op::Parity:
    return Body.convert(Intrinsic("llvm.ctpop.", V), "i1");
  case Op::FirstSet: {
    IRValue Position = Body.binary(
        "add", Intrinsic("llvm.cttz.", {V, ZeroIsPoison}), Number(1));
    return Body.select(Body.compare("eq", V, Number(0)), Number(0), Position);
  }
  default:
    IRValue Negated = Body.binary("sub", Number(0), V);
    return Body.select(Body.compare("slt", V, Number(0)), Negated, V);
  }
}

IRValue IRFunctionPrinter::overflow(const Expr *E) {
  const Type *T = E->Operands[0]->Ty;
  IRValue Left = value(E->Operands[0]);
  IRValue Right = value(E->Operands[1]);
  IRValue Pair = Body.callDeclared(
      formatv("llvm.{0}{1}.with.overflow.{2}", T->isSigned() ? "s" : "u",
              opcodeOf(E->Operator, false), Left.Ty),
      "{ " + Left.Ty + ", i1 }", {Left, Right});
  IRValue Result =
      Body.compute(Left.Ty, "extractvalue " + Pair.typed() + ", 0");
  Body.store(Result, value(E->Operands[2]), T->align());
  return Body.compute("i1", "extractvalue " + Pair.typed() + ", 1");
}

IRValue IRFunctionPrinter::call(const Expr *E) {
  std::vector<std::string> Types, Arguments;
  for (const Expr *Operand : ArrayRef(E->Operands).drop_back(!E->Callee)) {
    Types.push_back(Globals.registerType(Operand->Ty));
    Arguments.push_back(passedType(Operand->Ty, /*IsResult=*/false) + " " +
                        Body.convert(value(Operand), Types.back()).Text);
  }
  std::string Result = Globals.registerType(E->Ty);
  std::string Callee =
      E->Callee ? globalName(E->Callee->linkName())
                : Body.pointing(value(E->Operands.back()),
                                Result + " (" + llvm::join(Types, ", ") + ")")
                      .Text;
  std::string Called = E->Callee && E->Callee->Variadic
                           ? Globals.functionType(*E->Callee)
                           : passedType(E->Ty, /*IsResult=*/true);
  return Body.compute(Result, "call " + Called + " " + Callee + "(" +
                                  llvm::join(Arguments, ", ") + ")");
}

IRValue IRFunctionPrinter::value(const Expr *E) {
  if (E->isPlace())
    return E->Ty->is(TypeKind::Array) ? locate(E).Address
                                      : load(locate(E), E->Ty);
  if (E->isQuery())
    return query(E);
  std::string Ty = Globals.registerType(E->Ty);
  auto Operand = [&](unsigned Index) { return value(E->Operands[Index]); };
  if (isComparison(E->Operator) || E->Operator == Op::LogicalNot ||
      E->Operator == Op::LogicalAnd || E->Operator == Op::LogicalOr)
    return Body.convert(condition(E), Ty);

  switch (E->Kind) {
  case ExprKind::Constant:
    if (E->Value == 0)
      return {Ty, E->Ty->is(TypeKind::Pointer) ? "null" : "0"};
    return integerConstant(E->Ty->width(), E->Value);
  case ExprKind::String:
    return Module.string(E->Text);
  case ExprKind::AddressOf:
    return locate(E->Operands[0]).Address;
  case ExprKind::LabelAddress:
    return Globals.addressOfLabel(F, E->Value);
  case ExprKind::FunctionAddress:
    return Globals.addressOf(*E->Callee);
  case ExprKind::Cast:
    if (E->Ty->is(TypeKind::Integer) && E->Operands[0]->Ty->isIntegral())
      return lowBits(E, E->Ty->width());
    return convert(Operand(0), E->Operands[0]->Ty, E->Ty);
  case ExprKind::Unary:
    return Body.convert(unary(E), Ty);
  case ExprKind::Biased:
    return biased(E);
  case ExprKind::Binary: {
    if (E->Operator == Op::Add && E->Ty->is(TypeKind::Pointer))
      return offset(E);
    IRValue Left = Operand(0);
    return E->Operator == Op::Comma
               ? Operand(1)
               : arithmetic(E->Operator, E->Ty, Left, Operand(1));
  }
  case ExprKind::Conditional:
    return choose(
        condition(E->Operands[0]),
        isSpeculable(E->Operands[1]) && isSpeculable(E->Operands[2]),
        [&](bool Then) { return Body.convert(Operand(Then ? 1 : 2), Ty); });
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
    IRValue To = Operand(0);
    if (E->Kind == ExprKind::Copy)
      copy(To, Operand(1), E->Value, E->Text);
    else
      fill(To, lowBits(E->Operands[1], 8), E->Value);
    return To;
  }
  case ExprKind::Wrapper: {
    IRValue V = Operand(0);
    return E->Text == Frozen ? Body.compute(V.Ty, "freeze " + V.typed()) : V;
  }
  default:
    llvm_unreachable("a list has no value, and nothing repeats");
  }
}

} // namespace bpfhunt
