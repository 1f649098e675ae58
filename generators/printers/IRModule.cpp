#include "generators/printers/IRModule.h"

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/StringExtras.h"

namespace bpfhunt {

std::string integerType(unsigned Bits) { return "i" + llvm::utostr(Bits); }

std::string arrayType(uint64_t Count, StringRef Element) {
  return formatv("[{0} x {1}]", Count, Element);
}

IRValue integerConstant(unsigned Bits, unsigned __int128 Value) {
  llvm::APInt Wide(128, {uint64_t(Value), uint64_t(Value >> 64)});
  return {integerType(Bits),
          llvm::toString(Wide.zextOrTrunc(Bits), 10, /*Signed=*/Bits > 1)};
}

IRValue displacedConstant(IRValue Address, uint64_t Bytes) {
  if (Bytes)
    Address.Text =
        formatv("getelementptr (i8, {0}, i64 {1})", Address.typed(), Bytes);
  return Address;
}

std::string globalName(StringRef Name) {
  bool Plain = llvm::all_of(
      Name, [](char C) { return llvm::isAlnum(C) || C == '_' || C == '.'; });
  return Plain ? "@" + Name.str() : "@\"" + Name.str() + "\"";
}

std::string localName(StringRef Name) {
  return "%" + globalName(Name).substr(1);
}

static unsigned addressSpaceOf(StringRef PointerType) {
  return PointerType.contains("addrspace(1)");
}

std::string IRModule::pointerType(StringRef Pointee, unsigned Space) const {
  std::string In = Space ? " addrspace(" + llvm::utostr(Space) + ")" : "";
  return OpaquePointers ? "ptr" + In : Pointee.str() + In + "*";
}

std::string IRModule::valueType(const Type *T) const {
  if (T->is(TypeKind::Void))
    return "void";
  if (T->is(TypeKind::Pointer))
    return pointerType("i8", T->element()->has(TypeKind::Arena));
  bool IsNumber =
      T->isIntegral() || T->is(TypeKind::Float) || T->is(TypeKind::Character);
  return integerType(IsNumber && T->size() ? T->size() * 8 : 64);
}

IRValue IRModule::addressOf(StringRef Name, StringRef Ty,
                            unsigned Space) const {
  IRValue Own = {pointerType(Ty, Space), globalName(Name)};
  std::string Usual = pointerType("i8", Space);
  if (Own.Ty == Usual)
    return Own;
  return {Usual, "bitcast (" + Own.typed() + " to " + Usual + ")"};
}

IRValue IRModule::string(StringRef Text) {
  std::string Name = ".str." + llvm::utostr(serial());
  std::string Ty = arrayType(Text.size() + 1, "i8");
  add("@" + Name + " = private unnamed_addr constant " + Ty + " c\"" + Text +
      "\\00\"");
  return addressOf(Name, Ty);
}

std::string IRModule::declare(std::string Name, StringRef Result,
                              ArrayRef<std::string> Parameters) {
  std::string List = "(" + llvm::join(Parameters, ", ") + ")";
  auto [Entry, New] = Intrinsics.try_emplace(Name + List + Result.str(), Name);
  if (!New)
    return "@" + Entry->second;
  // The parser works out the suffix of an overloaded intrinsic by itself, but
  // each overload needs a name of its own until then.
  if (StringRef(Declarations).contains("@" + Name + "("))
    Entry->second += "." + llvm::utostr(Intrinsics.size());
  Declarations +=
      "declare " + Result.str() + " @" + Entry->second + List + "\n";
  return "@" + Entry->second;
}

void IRModule::setTarget(bool BigEndian) {
  Target = formatv("target datalayout = "
                   "\"{0}-m:e-p:64:64-i64:64-i128:128-n32:64-S128\"\n"
                   "target triple = \"{1}\"\n",
                   BigEndian ? "E" : "e", BigEndian ? "bpfeb" : "bpfel");
}

std::string IRModule::text() {
  return Target + Definitions + Declarations + Debug.finish();
}

void IRBody::perform(const Twine &Instruction) {
  Text += "  " + Instruction.str() +
          (Location.empty() ? "" : ", !dbg " + Location) + "\n";
}

IRValue IRBody::compute(std::string Ty, const Twine &Instruction) {
  if (Ty == "void") {
    perform(Instruction);
    return {Ty, ""};
  }
  IRValue Result = {std::move(Ty), "%t" + llvm::utostr(Values++)};
  perform(Result.Text + " = " + Instruction);
  return Result;
}

IRValue IRBody::callDeclared(std::string Name, std::string Result,
                             ArrayRef<IRValue> Arguments, StringRef Suffix) {
  std::vector<std::string> Types, Operands;
  for (const IRValue &Argument : Arguments) {
    Types.push_back(Argument.Ty);
    Operands.push_back(Argument.typed());
  }
  return compute(Result, "call " + Result + " " +
                             Module.declare(std::move(Name), Result, Types) +
                             "(" + llvm::join(Operands, ", ") + ")" + Suffix);
}

IRValue IRBody::binary(StringRef Opcode, const IRValue &Left,
                       const IRValue &Right) {
  return compute(Left.Ty, Opcode + " " + Left.typed() + ", " + Right.Text);
}

IRValue IRBody::compare(StringRef Predicate, const IRValue &Left,
                        const IRValue &Right) {
  return compute("i1",
                 "icmp " + Predicate + " " + Left.typed() + ", " + Right.Text);
}

IRValue IRBody::isNonzero(const IRValue &V) {
  if (V.Ty == "i1")
    return V;
  return compare("ne", V, {V.Ty, V.isPointer() ? "null" : "0"});
}

IRValue IRBody::select(const IRValue &If, const IRValue &Then,
                       const IRValue &Else) {
  return compute(Then.Ty, "select " + If.typed() + ", " + Then.typed() + ", " +
                              Else.typed());
}

IRValue IRBody::convert(const IRValue &V, const std::string &Ty, bool Signed) {
  if (V.Ty == Ty)
    return V;
  IRValue To = {Ty, ""};
  auto Cast = [&](StringRef Opcode, const IRValue &From) {
    return compute(Ty, Opcode + " " + From.typed() + " to " + Ty);
  };
  if (V.isPointer() && To.isPointer())
    return Cast(addressSpaceOf(V.Ty) == addressSpaceOf(Ty) ? "bitcast"
                                                           : "addrspacecast",
                V);
  if (V.isPointer())
    return Cast("ptrtoint", V);
  if (To.isPointer())
    return Cast("inttoptr", convert(V, "i64", Signed));
  if (int64_t Number;
      V.width() > 1 && V.width() <= 64 && llvm::to_integer(V.Text, Number)) {
    uint64_t Unsigned = Number & llvm::maskTrailingOnes<uint64_t>(V.width());
    return integerConstant(To.width(), Signed ? __int128(Number) : Unsigned);
  }
  return Cast(To.width() < V.width() ? "trunc" : Signed ? "sext" : "zext", V);
}

void IRBody::describe(const IRValue &V, StringRef Variable) {
  callDeclared("llvm.dbg.value", "void",
               {{"metadata", V.typed()},
                {"metadata", Variable.str()},
                {"metadata", "!DIExpression()"}});
}

IRValue IRBody::pointing(const IRValue &Pointer, StringRef Pointee) {
  return convert(Pointer,
                 Module.pointerType(Pointee, addressSpaceOf(Pointer.Ty)));
}

IRValue IRBody::displace(const IRValue &Pointer, const IRValue &Bytes,
                         bool IsInBounds) {
  if (Bytes.Text == "0")
    return Pointer;
  return compute(Pointer.Ty, Twine("getelementptr ") +
                                 (IsInBounds ? "inbounds " : "") + "i8, " +
                                 Pointer.typed() + ", " + Bytes.typed());
}

IRValue IRBody::allocate(uint64_t Size, uint64_t Align) {
  std::string Ty = arrayType(Size, "i8");
  return pointing(compute(Module.pointerType(Ty),
                          "alloca " + Ty + ", align " + Twine(Align)),
                  "i8");
}

IRValue IRBody::load(std::string Ty, const IRValue &Pointer, uint64_t Align,
                     bool Volatile) {
  IRValue From = pointing(Pointer, Ty);
  return compute(Ty, (Volatile ? "load volatile " : "load ") + Ty + ", " +
                         From.typed() + ", align " + Twine(Align));
}

void IRBody::store(const IRValue &V, const IRValue &Pointer, uint64_t Align,
                   bool Volatile) {
  IRValue To = pointing(Pointer, V.Ty);
  perform((Volatile ? "store volatile " : "store ") + V.typed() + ", " +
          To.typed() + ", align " + Twine(Align));
}

} // namespace bpfhunt
