#include "generators/printers/IRBlocks.h"
#include "generators/printers/IRPrinter.h"

#include "llvm/ADT/StringExtras.h"

namespace bpfhunt {
namespace {

using Step = AccessPath::Step;

class AccessPrinter {
public:
  AccessPrinter(const AccessFunction &F, IRModule &Module)
      : F(F), Module(Module), Body(Module), Blocks(Body),
        Base{Module.pointerType(), "%p"} {}
  void print(TypeTable &Types);

private:
  std::string storageType(const Type *T) const;
  std::string metadata(const Type *T);
  IRValue preserve(StringRef Kind, const Step &S, const IRValue &Pointer,
                   const Type *Pointee, ArrayRef<uint64_t> Indices);
  IRValue address(const AccessPath &Path);
  IRValue load(const AccessPath &Path, const IRValue &Address);
  IRValue query(const AccessValue &V);
  IRValue combination(const AccessValue &V);
  IRValue value(const AccessValue &V);
  IRValue inputIsOdd() { return Body.convert(Input, "i1"); }
  void store(const AccessStatement &S);
  void branch(const AccessStatement &S);
  void loop(const AccessStatement &S);
  void block(ArrayRef<AccessStatement> Statements);

  const AccessFunction &F;
  IRModule &Module;
  IRBody Body;
  IRBlocks Blocks;
  IRValue Base;
  IRValue Input = {"i64", "%n"};
  unsigned Sum = Blocks.addVariable(integerConstant(64, 0));
  /// The counter of each level of loop.
  std::vector<unsigned> Turns;
  size_t Level = 0;
};

} // namespace

std::string AccessPrinter::storageType(const Type *T) const {
  if (T->is(TypeKind::Array))
    return arrayType(T->Plain->Count.value_or(0), storageType(T->element()));
  if (T->is(TypeKind::Union))
    return formatv("{{ [{0} x i{1}] }", T->size() / T->align(), T->align() * 8);
  if (!T->isRecord())
    return Module.valueType(T);
  std::vector<std::string> Members;
  for (const Member &M : T->members())
    Members.push_back(storageType(M.Ty));
  return "{ " + llvm::join(Members, ", ") + " }";
}

std::string AccessPrinter::metadata(const Type *T) {
  return ", !llvm.preserve.access.index " + Module.Debug.type(T);
}

IRValue AccessPrinter::preserve(StringRef Kind, const Step &S,
                                const IRValue &Pointer, const Type *Pointee,
                                ArrayRef<uint64_t> Indices) {
  bool OfUnion = Kind == "union";
  std::string From = storageType(Pointee);
  std::vector<IRValue> Arguments = {Body.pointing(Pointer, From)};
  if (!OfUnion)
    Arguments[0].Text.insert(0, "elementtype(" + From + ") ");
  for (uint64_t Index : Indices)
    Arguments.push_back(integerConstant(32, Index));
  IRValue Result =
      Body.callDeclared("llvm.preserve." + Kind.str() + ".access.index.p0.p0",
                        Module.pointerType(OfUnion ? From : storageType(S.To)),
                        Arguments, metadata(S.From));
  return Body.pointing(Result, "i8");
}

IRValue AccessPrinter::address(const AccessPath &Path) {
  IRValue At = Base;
  bool InMemory = false;
  for (const Step &S : Path.Steps) {
    bool Follows =
        S.Kind == Step::Form::Dereference || S.Kind == Step::Form::Subscript;
    bool OfPointer = Follows && S.From->is(TypeKind::Pointer);
    if (OfPointer && InMemory)
      At = Body.load(At.Ty, At, 8);
    InMemory = S.Kind != Step::Form::Cast && S.Kind != Step::Form::Keep;

    if (S.Variable) {
      IRValue Index = Body.binary("and", Input, integerConstant(64, S.Index));
      At = Body.displace(
          At, Body.binary("mul", Index, integerConstant(64, S.To->size())));
    } else if (S.Kind == Step::Form::Subscript) {
      At = preserve("array", S, At, OfPointer ? S.To : S.From,
                    {!OfPointer, S.Index});
    } else if (S.Kind == Step::Form::Member) {
      At = S.From->is(TypeKind::Union)
               ? preserve("union", S, At, S.From, {S.Index})
               : preserve("struct", S, At, S.From, {S.Index, S.Index});
    }
  }
  return At;
}

IRValue AccessPrinter::load(const AccessPath &Path, const IRValue &Address) {
  const Type *T = Path.type();
  return Body.convert(Body.load(Module.valueType(T), Address, T->align(),
                                T->has(TypeKind::Volatile)),
                      "i64", T->isSigned());
}

IRValue AccessPrinter::query(const AccessValue &V) {
  IRValue Query = integerConstant(64, V.Query);
  // A number of its own keeps a call from being merged with another.
  IRValue Serial = integerConstant(32, Body.Text.size());
  switch (V.Kind) {
  case AccessValue::Form::FieldInfo:
    return Body.callDeclared("llvm.bpf.preserve.field.info.p0", "i32",
                             {address(V.Path), Query});
  case AccessValue::Form::TypeInfo:
    return Body.callDeclared("llvm.bpf.preserve.type.info", "i32",
                             {Serial, Query}, metadata(V.Ty));
  case AccessValue::Form::TypeId:
    return Body.callDeclared("llvm.bpf.btf.type.id", "i64", {Serial, Query},
                             metadata(V.Ty));
  default:
    const Enumerator &E = V.Ty->Plain->Enumerators[V.Number];
    std::string Text = E.Name + ":" + llvm::itostr(E.Value);
    std::string Name = F.Name + ".enumerator" + Serial.Text;
    std::string Ty = arrayType(Text.size() + 1, "i8");
    Module.add(globalName(Name) + " = private constant " + Ty + " c\"" + Text +
               "\\00\"");
    return Body.callDeclared("llvm.bpf.preserve.enum.value", "i64",
                             {Serial, Module.addressOf(Name, Ty), Query},
                             metadata(V.Ty));
  }
}

IRValue AccessPrinter::combination(const AccessValue &V) {
  using Form = AccessValue::Form;
  IRValue Left = value(V.Parts[0]);
  IRValue Right = value(V.Parts[1]);
  switch (V.Kind) {
  case Form::Select:
    return Body.select(inputIsOdd(), Left, Right);
  case Form::Less:
    return Body.convert(Body.compare("ult", Left, Right), "i64");
  case Form::Add:
    return Body.binary("add", Left, Right);
  case Form::Multiply:
    return Body.binary("mul", Left, Right);
  case Form::ShiftLeft:
    return Body.binary("shl", Left, Right);
  case Form::ShiftRight:
    return Body.binary("lshr", Left, Right);
  default:
    return Body.binary("ashr", Left, Right);
  }
}

IRValue AccessPrinter::value(const AccessValue &V) {
  using Form = AccessValue::Form;
  switch (V.Kind) {
  case Form::Input:
    return Input;
  case Form::Constant:
    return integerConstant(64, V.Number);
  case Form::Load:
    return load(V.Path, address(V.Path));
  case Form::Address:
    return Body.convert(address(V.Path), "i64");
  case Form::Offset: {
    IRValue Address = Body.convert(address(V.Path), "i64");
    return Body.binary("sub", Address, Body.convert(Base, "i64"));
  }
  case Form::FieldInfo:
  case Form::TypeInfo:
  case Form::TypeId:
  case Form::EnumInfo:
    return Body.convert(query(V), "i64");
  case Form::Peek:
    return Body.convert(Body.load(Module.valueType(V.Ty),
                                  Body.displace(Base, value(V.Parts[0])), 1),
                        "i64");
  default:
    return combination(V);
  }
}

void AccessPrinter::store(const AccessStatement &S) {
  const Type *T = S.Path.type();
  IRValue V = value(S.Value);
  IRValue Address = address(S.Path);
  if (S.Kind == AccessStatement::Form::Update)
    V = Body.binary("xor", V, load(S.Path, Address));
  if (T->is(TypeKind::Bool))
    V = Body.isNonzero(V);
  V = Body.convert(V, Module.valueType(T));
  if (S.Kind != AccessStatement::Form::AtomicAdd)
    return Body.store(V, Address, T->align(), T->has(TypeKind::Volatile));
  Address = Body.pointing(Address, V.Ty);
  Body.compute(V.Ty, "atomicrmw add " + Address.typed() + ", " + V.typed() +
                         " monotonic");
}

void AccessPrinter::branch(const AccessStatement &S) {
  std::string Arms[] = {Body.newLabel(), Body.newLabel()};
  std::string End = Body.newLabel();
  Blocks.branch(inputIsOdd(), Arms[0], Arms[1]);
  for (const std::string &Arm : Arms) {
    Blocks.start(Arm);
    block(Arm == Arms[0] ? S.Body : S.Otherwise);
    Blocks.jumpTo(End);
  }
  Blocks.start(End);
}

void AccessPrinter::loop(const AccessStatement &S) {
  std::string Head = Body.newLabel();
  unsigned Left = Turns[Level++];
  Blocks.set(Left, Body.binary("and", Input, integerConstant(64, 3)));
  Blocks.jumpTo(Head);
  Blocks.start(Head, /*Open=*/true);
  Blocks.branch(Body.compare("ne", Blocks.get(Left), integerConstant(64, 0)),
                Head + ".body", Head + ".end");
  Blocks.start(Head + ".body");
  block(S.Body);
  Blocks.set(Left,
             Body.binary("sub", Blocks.get(Left), integerConstant(64, 1)));
  Blocks.jumpTo(Head);
  Blocks.start(Head + ".end");
  --Level;
}

void AccessPrinter::block(ArrayRef<AccessStatement> Statements) {
  using Form = AccessStatement::Form;
  for (const AccessStatement &S : Statements) {
    switch (S.Kind) {
    case Form::Add: {
      IRValue V = value(S.Value);
      IRValue Before = Blocks.get(Sum);
      Blocks.set(Sum, Before.Text == "0" ? V : Body.binary("add", Before, V));
      break;
    }
    case Form::Drop:
      value(S.Value);
      break;
    case Form::Pass:
    case Form::Copy:
      Body.callDeclared("use", "void", address(S.Path));
      break;
    case Form::If:
      branch(S);
      break;
    case Form::Loop:
      loop(S);
      break;
    default:
      store(S);
    }
  }
}

void AccessPrinter::print(TypeTable &Types) {
  const Type *Word = Types.integer(64, false);
  std::vector<Member> Parameters = {{"p", Types.pointerTo(F.Root)}};
  std::string Listed = Base.typed();
  if (usesOf(F).Input) {
    Parameters.push_back({"n", Word});
    Listed += ", " + Input.typed();
  }
  std::string Scope =
      Module.Debug.function({F.Name, Types.function(Word, Parameters)}).Node;
  Body.Location = Module.Debug.location(Scope, 1, 1);
  for (unsigned Each = 0; Each < MaxAccessNesting; ++Each)
    Turns.push_back(Blocks.addVariable({"i64", "undef"}));
  block(F.Body);
  Body.perform("ret " + Blocks.get(Sum).typed());
  Module.add("define i64 @" + F.Name + "(" + Listed + ") !dbg " + Scope +
             " {\n" + Blocks.finish() + "}");
}

void printAsIR(const AccessFunction &F, TypeTable &Types, IRModule &Module) {
  AccessPrinter(F, Module).print(Types);
}

} // namespace bpfhunt
