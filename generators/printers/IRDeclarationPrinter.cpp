#include "generators/printers/IRPrinter.h"

#include "llvm/ADT/StringExtras.h"

#include <bit>

namespace bpfhunt {

using Linkage = Declaration::Linkage;
using Action = Declaration::Action;

static std::string linkageOf(const Declaration &D) {
  switch (D.Link) {
  case Linkage::Static:
    return "internal ";
  case Linkage::Weak:
    return "weak ";
  case Linkage::Common:
    return "common ";
  case Linkage::Extern:
    return D.isFunction() ? "" : "external ";
  case Linkage::WeakExtern:
    return "extern_weak ";
  case Linkage::Private:
    return "private ";
  case Linkage::LinkOnce:
    return "linkonce_odr ";
  case Linkage::WeakOdr:
    return "weak_odr ";
  default:
    return "";
  }
}

static uint64_t alignmentOf(const Type *T) {
  return std::bit_floor(T->align());
}

static bool hasDebugInfo(const Declaration &D) {
  return D.Attribute != "nodebug";
}

namespace {

class DeclarationPrinter {
public:
  explicit DeclarationPrinter(IRModule &Module) : Module(Module) {}
  void print(const Declaration &D);

private:
  std::string storageType(const Declaration &D) const;
  IRValue addressOf(const Declaration &D) const;
  IRValue parameterOf(const Declaration &Function, size_t Index) const {
    return {Module.valueType(Function.Ty->members()[Index].Ty),
            "%a" + llvm::utostr(Index)};
  }
  std::string initializer(const Declaration &D) const;
  void variable(const Declaration &D, StringRef Scope = "");
  void function(const Declaration &D);
  void act(const Action &A, const Declaration &Function, StringRef Scope,
           IRBody &Body);

  IRModule &Module;
  std::map<const Declaration *, std::string> Symbols;
};

} // namespace

std::string DeclarationPrinter::storageType(const Declaration &D) const {
  if (D.isFunction())
    return Module.functionType(*D.Ty);
  if (!D.Addresses.empty())
    return arrayType(D.Addresses.size(), Module.pointerType());
  return arrayType(D.Ty->size(), "i8");
}

IRValue DeclarationPrinter::addressOf(const Declaration &D) const {
  return Module.addressOf(Symbols.at(&D), storageType(D));
}

std::string DeclarationPrinter::initializer(const Declaration &D) const {
  if (D.Nonzero) {
    std::string Bytes = "c\"\\01";
    for (uint64_t I = 1; I < D.Ty->size(); ++I)
      Bytes += "\\00";
    return Bytes + "\"";
  }
  std::vector<std::string> Elements;
  for (const Declaration *Other : D.Addresses)
    Elements.push_back(
        displacedConstant(addressOf(*Other), D.Displacement).typed());
  return Elements.empty() ? "zeroinitializer"
                          : "[" + llvm::join(Elements, ", ") + "]";
}

void DeclarationPrinter::variable(const Declaration &D, StringRef Scope) {
  std::string Text = globalName(Symbols[&D]) + " = " + linkageOf(D) +
                     (D.Ty->has(TypeKind::Const) ? "constant " : "global ") +
                     storageType(D);
  if (!D.isExtern())
    Text += " " + initializer(D);
  if (!D.Section.empty())
    Text += ", section \"" + D.Section.str() + "\"";
  Text += ", align " + llvm::utostr(alignmentOf(D.Ty));
  if (hasDebugInfo(D))
    Text += ", !dbg " + Module.Debug.variable(D, Scope);
  Module.add(Text);
}

void DeclarationPrinter::act(const Action &A, const Declaration &Function,
                             StringRef Scope, IRBody &Body) {
  auto KeepAlive = [&](const IRValue &V) {
    Body.perform("call void asm sideeffect \"\", \"r\"(" + V.typed() + ")");
  };
  switch (A.Kind) {
  case Action::Form::TakeAddress:
  case Action::Form::NameInAsm:
  case Action::Form::Update:
    return KeepAlive(addressOf(*A.Target));
  case Action::Form::Call: {
    std::vector<std::string> Zeros;
    for (const Member &M : A.Target->Ty->members())
      Zeros.push_back(Module.valueType(M.Ty) + " zeroinitializer");
    Body.compute(Module.valueType(A.Target->Ty->element()),
                 "call " + storageType(*A.Target) + " " +
                     globalName(Symbols[A.Target]) + "(" +
                     llvm::join(Zeros, ", ") + ")");
    return;
  }
  case Action::Form::Declare:
    if (A.Target->Link == Linkage::Automatic)
      return KeepAlive(
          Body.allocate(A.Target->Ty->size(), alignmentOf(A.Target->Ty)));
    Symbols[A.Target] = formatv("{0}.local.{1}", Function.Name, Symbols.size());
    variable(*A.Target, Scope);
    return KeepAlive(addressOf(*A.Target));
  case Action::Form::UseParameter:
    return KeepAlive(Body.convert(parameterOf(Function, A.Parameter), "i64"));
  case Action::Form::UseLiteral: {
    std::string Name = Function.Name + ".text" + llvm::utostr(Body.Text.size());
    Module.add(globalName(Name) + " = private constant [2 x i8] c\"t\\00\"");
    return KeepAlive(Module.addressOf(Name, "[2 x i8]"));
  }
  case Action::Form::Trap:
    Body.callDeclared("llvm.trap", "void", {});
    return;
  case Action::Form::Unreachable:
    return;
  }
}

void DeclarationPrinter::function(const Declaration &D) {
  DebugInfoPrinter::Subprogram Debug;
  if (hasDebugInfo(D))
    Debug = Module.Debug.function(D);
  std::vector<std::string> Parameters;
  for (size_t Index = 0; Index < D.Ty->members().size(); ++Index)
    Parameters.push_back(parameterOf(D, Index).typed());
  if (D.Ty->Plain->Variadic)
    Parameters.push_back("...");
  std::string Result = Module.valueType(D.Ty->element());
  std::string Head = linkageOf(D) + Result + " " + globalName(Symbols[&D]) +
                     "(" + llvm::join(Parameters, ", ") + ")";
  if (!D.Section.empty())
    Head += " section \"" + D.Section.str() + "\"";
  std::string Attachment = Debug.Node.empty() ? "" : " !dbg " + Debug.Node;
  if (D.isExtern())
    return Module.add("declare" + Attachment + " " + Head);

  IRBody Body(Module);
  unsigned Line = 1;
  auto MoveTo = [&](const Action &A) {
    if (!Debug.Node.empty())
      Body.Location = Module.Debug.location(
          Debug.Node, A.Line ? A.Line : ++Line, A.Column, A.File);
  };
  bool Returns = true;
  for (auto [Index, A] : llvm::enumerate(D.Body)) {
    MoveTo(A);
    act(A, D, Debug.Node, Body);
    Returns =
        A.Kind != Action::Form::Trap && A.Kind != Action::Form::Unreachable;
    if (Debug.Parameters.empty() || !Module.Style.take("debug-values"))
      continue;
    size_t Which = Index % Debug.Parameters.size();
    Body.describe(parameterOf(D, Which), Debug.Parameters[Which]);
  }
  MoveTo({Action::Form::Unreachable});
  Body.perform(!Returns           ? "unreachable"
               : Result == "void" ? "ret void"
                                  : "ret " + Result + " zeroinitializer");
  Module.add("define " + Head + Attachment + " {\n" + Body.Text + "}");
}

void DeclarationPrinter::print(const Declaration &D) {
  Symbols[&D] = D.Label.empty() ? D.Name : D.Label;
  if (D.AliasOf)
    Module.add(globalName(Symbols[&D]) + " = alias " + storageType(D) + ", " +
               Module.pointerType(storageType(D)) + " " +
               globalName(Symbols[D.AliasOf]));
  else if (D.isFunction())
    function(D);
  else
    variable(D);
}

void printAsIR(const TranslationUnit &Unit, IRModule &Module) {
  DeclarationPrinter Printer(Module);
  for (const Declaration &D : Unit.Globals)
    Printer.print(D);
}

} // namespace bpfhunt
