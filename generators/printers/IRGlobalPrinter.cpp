#include "generators/printers/IRGlobalPrinter.h"

#include "generators/model/Arithmetic.h"

#include "llvm/ADT/StringExtras.h"

namespace bpfhunt {

static Word valueOf(const Expr *Constant) {
  return Constant->Kind == ExprKind::Cast
             ? fit(valueOf(Constant->Operands[0]), Constant->Ty)
             : Constant->Value;
}

/// Null if the list leaves it out.
static const Expr *elementOf(const Expr *List, size_t Index) {
  return List && Index < List->Operands.size() ? List->Operands[Index]
                                               : nullptr;
}

std::string IRGlobalPrinter::registerType(const Type *T) const {
  return T->is(TypeKind::Bool) ? "i1" : Module.valueType(T);
}

std::string IRGlobalPrinter::functionType(const Function &F) const {
  std::vector<std::string> Parameters;
  for (const Variable *V : F.Parameters)
    Parameters.push_back(registerType(V->Ty));
  if (F.Variadic)
    Parameters.push_back("...");
  return registerType(F.Result) + " (" + llvm::join(Parameters, ", ") + ")";
}

IRValue IRGlobalPrinter::addressOf(const Function &F) const {
  return Module.addressOf(F.linkName(), functionType(F));
}

IRValue IRGlobalPrinter::addressOfLabel(const Function &F,
                                        unsigned Label) const {
  return {Module.pointerType(), "blockaddress(" + globalName(F.linkName()) +
                                    ", %" + labelName(Label) + ")"};
}

IRValue IRGlobalPrinter::pointer(const Expr *E, const Function *Owner) {
  if (E->Kind == ExprKind::Cast)
    return pointer(E->Operands[0], Owner);
  if (E->Kind == ExprKind::Binary)
    return displacedConstant(pointer(E->Operands[0], Owner),
                             valueOf(E->Operands[1]));
  if (E->Kind == ExprKind::LabelAddress)
    return addressOfLabel(*Owner, E->Value);
  if (E->Kind == ExprKind::FunctionAddress)
    return addressOf(*E->Callee);
  uint64_t Offset = 0;
  for (E = E->Operands[0]; E->Kind != ExprKind::Variable; E = E->Operands[0])
    Offset += E->Kind == ExprKind::Member
                  ? E->member().BitOffset / 8
                  : uint64_t(valueOf(E->Operands[1])) * E->Ty->size();
  return displacedConstant(addressOf(*E->Var), Offset);
}

void IRGlobalPrinter::encode(const Type *T, uint64_t BitOffset, unsigned Width,
                             const Expr *Initial, std::string &Bytes) const {
  if (Initial->Kind != ExprKind::List) {
    for (unsigned Bit = 0; Bit < std::min(Width, 128u); ++Bit) {
      uint64_t At = BitOffset + (BigEndian ? Width - 1 - Bit : Bit);
      Bytes[At / 8] |= (valueOf(Initial) >> Bit & 1)
                       << (BigEndian ? 7 - At % 8 : At % 8);
    }
    return;
  }
  for (auto [Index, Element] : llvm::enumerate(Initial->Operands)) {
    Member Part =
        T->isRecord() ? T->members()[Index] : Member{"", T->element()};
    uint64_t Bits = Part.Ty->size() * 8;
    encode(Part.Ty, BitOffset + (T->isRecord() ? Part.BitOffset : Index * Bits),
           Part.Bits.value_or(Bits), Element, Bytes);
  }
}

IRValue IRGlobalPrinter::bytes(const Type *T, const Expr *Initial) const {
  std::string Ty = arrayType(T->size(), "i8");
  if (!Initial)
    return {Ty, "zeroinitializer"};
  std::string Bytes(T->size(), '\0');
  encode(T, 0, T->size() * 8, Initial, Bytes);
  std::string Text = "c\"";
  for (uint8_t Byte : Bytes)
    Text += "\\" + llvm::toHex(Byte);
  return {Ty, Text + "\""};
}

// A struct is packed, with its padding spelled out.
IRValue IRGlobalPrinter::record(const Type *T, const Expr *Initial,
                                const Function *Owner) {
  std::vector<std::string> Types, Values;
  auto Add = [&](const IRValue &V) {
    Types.push_back(V.Ty);
    Values.push_back(V.typed());
  };
  uint64_t End = 0;
  auto PadTo = [&](uint64_t Offset) {
    if (Offset > End)
      Add({arrayType(Offset - End, "i8"), "zeroinitializer"});
  };
  for (auto [Index, M] : llvm::enumerate(T->members())) {
    PadTo(M.BitOffset / 8);
    Add(constant(M.Ty, elementOf(Initial, Index), Owner));
    End = M.BitOffset / 8 + M.Ty->size();
  }
  PadTo(T->size());
  return {"<{ " + llvm::join(Types, ", ") + " }>",
          "<{ " + llvm::join(Values, ", ") + " }>"};
}

IRValue IRGlobalPrinter::constant(const Type *T, const Expr *Initial,
                                  const Function *Owner) {
  if (T->isIntegral() && llvm::isPowerOf2_64(T->size()) && T->size() <= 16)
    return integerConstant(T->size() * 8, Initial ? valueOf(Initial) : 0);
  if (T->is(TypeKind::Pointer))
    return Initial ? pointer(Initial, Owner)
                   : IRValue{Module.valueType(T), "null"};
  if (T->is(TypeKind::Struct) &&
      llvm::all_of(T->members(), [](const Member &M) {
        return !M.Bits && M.Kind == Member::Role::Field;
      }))
    return record(T, Initial, Owner);
  if (!T->is(TypeKind::Array) || !T->size())
    return bytes(T, Initial);
  uint64_t Count = *T->Plain->Count;
  std::string Ty = arrayType(Count, constant(T->element(), nullptr, Owner).Ty);
  if (!Initial)
    return {Ty, "zeroinitializer"};
  std::vector<std::string> Elements;
  for (uint64_t Index = 0; Index < Count; ++Index)
    Elements.push_back(
        constant(T->element(), elementOf(Initial, Index), Owner).typed());
  return {Ty, "[" + llvm::join(Elements, ", ") + "]"};
}

StringRef IRGlobalPrinter::linkageOf(const Declaration &S) {
  switch (S.Link) {
  case Linkage::Global:
    return "";
  case Linkage::Static:
    return "internal ";
  case Linkage::Weak:
    return "weak ";
  case Linkage::Common:
    return "common ";
  case Linkage::Extern:
    return "external ";
  case Linkage::WeakExtern:
    return "extern_weak ";
  case Linkage::Private:
    return "private ";
  case Linkage::LinkOnce:
    return "linkonce_odr ";
  case Linkage::WeakOdr:
    return "weak_odr ";
  }
  llvm_unreachable("unknown linkage");
}

void IRGlobalPrinter::defineAlias(const Declaration &S, StringRef Ty) {
  Module.add(globalName(S.linkName()) + " = alias " + Ty + ", " +
             Module.pointerType(Ty) + " " + globalName(S.AliasOf->linkName()));
}

void IRGlobalPrinter::define(const Variable &V, const Function *Owner,
                             StringRef Scope) {
  std::string Name = V.linkName();
  if (Owner)
    Name = formatv("{0}.{1}.{2}", Owner->Name, Name, Module.serial());
  // As with rustc, what is not initialized is just its bytes.
  const Expr *Given =
      V.AliasOf ? static_cast<const Variable *>(V.AliasOf)->Initial : V.Initial;
  IRValue Initial = Given ? constant(V.Ty, Given, Owner) : bytes(V.Ty, nullptr);
  bool InArena = V.Ty->has(TypeKind::Arena);
  Addresses[&V] = Module.addressOf(Name, Initial.Ty, InArena);
  if (V.AliasOf)
    return defineAlias(V, Initial.Ty);
  std::string Text = formatv("{0} = {1}{2}{3} {4}", globalName(Name),
                             linkageOf(V), InArena ? "addrspace(1) " : "",
                             V.Ty->has(TypeKind::Const) ? "constant" : "global",
                             V.isExtern() ? Initial.Ty : Initial.typed());
  if (!V.Section.empty())
    Text += ", section \"" + V.Section.str() + "\"";
  Text += ", align " + llvm::utostr(llvm::bit_floor(V.Ty->align()));
  if (isDescribed(V))
    Text += ", !dbg " + Module.Debug.variable(V, Scope);
  Module.add(Text);
}

} // namespace bpfhunt
