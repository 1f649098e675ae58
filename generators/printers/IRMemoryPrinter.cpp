// Places, and what reads and writes them.

#include "generators/printers/IRFunctionPrinter.h"

namespace bpfhunt {
namespace {

constexpr uint64_t MaxAggregateValue = 24;

/// The whole bytes that hold a bitfield, as one integer.
struct BitfieldUnit {
  BitfieldUnit(const Member &M, bool BigEndian)
      : Bits(llvm::alignTo(M.BitOffset % 8 + *M.Bits, 8)),
        Shift(BigEndian ? Bits - M.BitOffset % 8 - *M.Bits : M.BitOffset % 8) {}

  unsigned Bits;
  unsigned Shift;
};

} // namespace

IRFunctionPrinter::Home IRFunctionPrinter::inside(Home Whole, uint64_t Offset,
                                                  const Type *Part,
                                                  const Expr *Step) {
  Whole.Address =
      Step && Step->IsAccess
          ? preserve(Step, Whole.Address)
          : Body.displace(Whole.Address, integerConstant(64, Offset),
                          Offset && Module.Style.take("poison-flags"));
  Whole.Align = llvm::MinAlign(Whole.Align, Offset);
  Whole.Volatile |= Part->has(TypeKind::Volatile);
  return Whole;
}

IRFunctionPrinter::Home IRFunctionPrinter::memberOf(const Home &Record,
                                                    const Member &M,
                                                    const Expr *Step) {
  Home Part = inside(Record, M.BitOffset / 8, M.Ty, Step);
  Part.Bitfield = M.Bits ? &M : nullptr;
  return Part;
}

IRFunctionPrinter::Home IRFunctionPrinter::locate(const Expr *Place) {
  auto At = [&](IRValue Address) {
    return Home{std::nullopt, std::move(Address),
                llvm::bit_floor(Place->Ty->align()),
                Place->Ty->has(TypeKind::Volatile)};
  };
  if (Place->Kind == ExprKind::Variable)
    return Homes.count(Place->Var) ? Homes[Place->Var]
                                   : At(Globals.addressOf(*Place->Var));
  const Expr *Base = Place->Operands[0];
  if (Place->Kind == ExprKind::Wrapper)
    return locate(Base);
  if (Place->Kind == ExprKind::Member)
    return memberOf(locate(Base), Place->member(), Place);
  Home First = Base->Ty->is(TypeKind::Array) ? locate(Base) : At(value(Base));
  if (Place->Kind == ExprKind::Deref)
    return First;

  const Expr *Index = Place->Operands[1];
  uint64_t Size = Place->Ty->size();
  if (Index->Kind == ExprKind::Constant)
    return inside(First, Index->Value * Size, Place->Ty, Place);
  IRValue Count = Body.convert(value(Index), "i64", Index->Ty->isSigned());
  First.Address = Body.displace(
      First.Address, Body.binary("mul", Count, integerConstant(64, Size)),
      Module.Style.take("poison-flags"));
  First.Align = llvm::MinAlign(First.Align, Size);
  return First;
}

std::string IRFunctionPrinter::movedAs(const IRValue &V, const Home &At) {
  // A volatile access has to stay one instruction.
  if (V.isPointer() || At.Volatile || V.width() < 16 ||
      !llvm::isPowerOf2_32(V.width()) || !Module.Style.take("vector-memory"))
    return V.Ty;
  return "<2 x " + integerType(V.width() / 2) + ">";
}

/// \p V with the same bits and another type.
static IRValue reinterpret(IRBody &Body, const IRValue &V,
                           const std::string &Ty) {
  return V.Ty == Ty ? V
                    : Body.compute(Ty, "bitcast " + V.typed() + " to " + Ty);
}

IRValue IRFunctionPrinter::load(const Home &From, const Type *T) {
  if (From.Register)
    return Blocks.get(*From.Register);
  auto Read = [&](const std::string &Ty) {
    return reinterpret(
        Body,
        Body.load(movedAs({Ty}, From), From.Address, From.Align, From.Volatile),
        Ty);
  };
  if (!From.Bitfield)
    return Body.convert(Read(Module.valueType(T)), Globals.registerType(T));
  BitfieldUnit Unit(*From.Bitfield, Globals.BigEndian);
  IRValue V = Read(integerType(Unit.Bits));
  if (Unit.Shift)
    V = Body.binary("lshr", V, integerConstant(Unit.Bits, Unit.Shift));
  return Body.convert(Body.convert(V, integerType(*From.Bitfield->Bits)),
                      Globals.registerType(T), T->isSigned());
}

void IRFunctionPrinter::store(const Home &To, const Type *T, IRValue V) {
  if (To.Register)
    return Blocks.set(*To.Register, Body.convert(V, Globals.registerType(T)));
  if (!To.Bitfield) {
    V = Body.convert(V, Module.valueType(T));
    return Body.store(reinterpret(Body, V, movedAs(V, To)), To.Address,
                      To.Align, To.Volatile);
  }
  BitfieldUnit Unit(*To.Bitfield, Globals.BigEndian);
  unsigned Width = *To.Bitfield->Bits;
  V = Body.convert(Body.convert(V, integerType(Width)), integerType(Unit.Bits));
  if (Width != Unit.Bits) {
    Word Mask = ((Word(1) << Width) - 1) << Unit.Shift;
    IRValue Rest =
        Body.binary("and", Body.load(V.Ty, To.Address, To.Align, To.Volatile),
                    integerConstant(Unit.Bits, ~Mask));
    V = Body.binary("shl", V, integerConstant(Unit.Bits, Unit.Shift));
    V = Body.binary("or", Rest, V);
  }
  Body.store(V, To.Address, To.Align, To.Volatile);
}

void IRFunctionPrinter::copy(const IRValue &To, const IRValue &From,
                             uint64_t Bytes, StringRef Routine) {
  if (Bytes && Bytes <= MaxAggregateValue &&
      Module.Style.take("aggregate-values"))
    return Body.store(Body.load(arrayType(Bytes, "i8"), From, 1), To, 1);
  Body.callDeclared("llvm." + Routine.str() + ".p0.p0.i64", "void",
                    {To, From, integerConstant(64, Bytes), {"i1", "false"}});
}

void IRFunctionPrinter::fill(const IRValue &To, const IRValue &Byte,
                             uint64_t Bytes) {
  Body.callDeclared("llvm.memset.p0.i64", "void",
                    {To, Byte, integerConstant(64, Bytes), {"i1", "false"}});
}

void IRFunctionPrinter::initialize(const Home &At, const Type *T,
                                   const Expr *Initial) {
  if (Initial->Kind != ExprKind::List)
    return T->isRecord() ? copy(At.Address, locate(Initial).Address, T->size())
                         : store(At, T, value(Initial));
  if (T->isRecord() || Initial->Operands.size() < *T->Plain->Count)
    fill(At.Address, integerConstant(8, 0), T->size());
  for (auto [Index, Element] : llvm::enumerate(Initial->Operands)) {
    const Type *Part = T->isRecord() ? T->members()[Index].Ty : T->element();
    initialize(T->isRecord() ? memberOf(At, T->members()[Index])
                             : inside(At, Index * Part->size(), Part),
               Part, Element);
  }
}

IRValue IRFunctionPrinter::assign(const Expr *E) {
  const Type *T = E->Ty;
  const Expr *Right = E->Operands[1];
  Home To = locate(E->Operands[0]);
  if (T->isRecord()) {
    copy(To.Address, locate(Right).Address, T->size());
    return To.Address;
  }
  IRValue New;
  if (E->Operator != Op::None) {
    New = value(Right);
    New = arithmetic(E->Operator, E->Computed,
                     convert(load(To, T), T, E->Computed), New);
    New = convert(New, E->Computed, T);
    if (To.Bitfield)
      New = Body.convert(New, integerType(*To.Bitfield->Bits));
  } else {
    New = To.Bitfield ? lowBits(Right, *To.Bitfield->Bits) : value(Right);
  }
  store(To, T, New);
  return Body.convert(New, Globals.registerType(T), T->isSigned());
}

/// The ordering that the C spelling of an atomic operation asks for.
static StringRef orderingOf(StringRef Spelling) {
  static constexpr std::pair<StringRef, StringRef> Orderings[] = {
      {"SEQ_CST", "seq_cst"},
      {"ACQ_REL", "acq_rel"},
      {"ACQUIRE", "acquire"},
      {"RELEASE", "release"},
      {"RELAXED", "monotonic"}};
  for (auto [InC, InIR] : Orderings)
    if (Spelling.contains(InC))
      return InIR;
  return "seq_cst";
}

IRValue IRFunctionPrinter::atomic(const Expr *E) {
  const Type *T = E->Operands[0]->Ty->element();
  std::string Ty = Module.valueType(T);
  std::string At = Body.pointing(value(E->Operands[0]), Ty).typed();
  SmallVector<IRValue, 2> Given;
  for (const Expr *Operand : llvm::drop_begin(E->Operands))
    Given.push_back(value(Operand));
  StringRef Ordering = orderingOf(E->Text);
  switch (E->Operator) {
  case Op::Load:
    return Body.compute(Ty, formatv("load atomic {0}, {1} {2}, align {3}", Ty,
                                    At, Ordering, T->size()));
  case Op::Store:
    return Body.compute("void",
                        formatv("store atomic {0}, {1} {2}, align {3}",
                                Given[0].typed(), At, Ordering, T->size()));
  case Op::CompareExchange: {
    IRValue Pair =
        Body.compute("{ " + Ty + ", i1 }",
                     formatv("cmpxchg {0}, {1}, {2} {3} monotonic", At,
                             Given[0].typed(), Given[1].typed(), Ordering));
    return Body.compute(E->Value ? "i1" : Ty, "extractvalue " + Pair.typed() +
                                                  (E->Value ? ", 1" : ", 0"));
  }
  default:
    StringRef Opcode = opcodeOf(E->Operator, T->isSigned());
    IRValue Old = Body.compute(Ty, formatv("atomicrmw {0} {1}, {2} {3}", Opcode,
                                           At, Given[0].typed(), Ordering));
    return E->Value ? Body.binary(Opcode, Old, Given[0]) : Old;
  }
}

} // namespace bpfhunt
