#include "generators/printers/CDeclarationPrinter.h"

#include "generators/printers/CTypePrinter.h"

#include "llvm/ADT/StringExtras.h"

namespace bpfhunt {
namespace {

using Linkage = Declaration::Linkage;
using Action = Declaration::Action;

class DeclarationPrinter {
public:
  explicit DeclarationPrinter(bool Cxx) : Zero(Cxx ? "{}" : "0") {}
  std::string print(const Declaration &D);

private:
  std::string statement(const Action &A, const Declaration &Function);
  std::string body(const Declaration &Function);

  /// Converts to any scalar type.
  std::string Zero;
};

} // namespace

static std::string attributesOf(const Declaration &D) {
  std::string Text = declTags(D.Tags);
  auto Add = [&](const Twine &Attribute) {
    Text += " " + attribute(Attribute);
  };
  if (!D.Section.empty())
    Add("section(\"" + D.Section + "\")");
  if (D.Link == Linkage::Weak || D.Link == Linkage::WeakExtern)
    Add("weak");
  if (D.Link == Linkage::Common)
    Add("common");
  if (D.Retained)
    Add("used");
  if (!D.Attribute.empty())
    Add(D.Attribute);
  if (const Declaration *Other = D.AliasOf)
    Add("alias(\"" + (Other->Label.empty() ? Other->Name : Other->Label) +
        "\")");
  return Text;
}

static std::string initializerOf(const Declaration &D) {
  if (D.Nonzero)
    return D.Ty->isIntegral() ? " = 1" : " = {1}";
  if (D.Addresses.empty())
    return "";
  std::vector<std::string> Elements;
  for (const Declaration *Other : D.Addresses)
    Elements.push_back(D.Displacement ? "(char *)&" + Other->Name + " + " +
                                            llvm::utostr(D.Displacement)
                                      : "(void *)&" + Other->Name);
  std::string List = "{" + llvm::join(Elements, ", ") + "}";
  if (D.Slot.empty())
    return " = " + List;
  return " = {." + D.Slot.str() + " = " + List + "}";
}

/// A statement that makes the compiler compute \p Value.
static std::string keepAlive(const Twine &Value) {
  return ("__asm__ volatile(\"\" : : \"r\"(" + Value + "));").str();
}

std::string DeclarationPrinter::statement(const Action &A,
                                          const Declaration &Function) {
  switch (A.Kind) {
  case Action::Form::TakeAddress:
    return keepAlive("&" + A.Target->Name);
  case Action::Form::NameInAsm:
    return "__asm__ volatile(\"r0 = %0 ll\" : : \"i\"(&" + A.Target->Name +
           ") : \"r0\");";
  case Action::Form::Update:
    return "++*(char *)&" + A.Target->Name + ";";
  case Action::Form::Call: {
    std::vector<std::string> Arguments(A.Target->Ty->members().size(), Zero);
    return A.Target->Name + "(" + llvm::join(Arguments, ", ") + ");";
  }
  case Action::Form::Declare:
    return "{\n" +
           (A.LocalTypes ? definitionsOf(*A.LocalTypes, A.Target->Ty) : "") +
           print(*A.Target) + keepAlive("&" + A.Target->Name) + "\n}";
  case Action::Form::UseParameter: {
    const Member &Parameter = Function.Ty->members()[A.Parameter];
    return keepAlive((Parameter.Ty->isSimpleScalar() ? "(long)" : "&") +
                     Parameter.Name);
  }
  case Action::Form::UseLiteral:
    return keepAlive("\"text\"");
  case Action::Form::Trap:
    return "__builtin_trap();";
  case Action::Form::Unreachable:
    return "__builtin_unreachable();";
  }
  llvm_unreachable("every form is handled");
}

std::string DeclarationPrinter::body(const Declaration &Function) {
  std::string Text;
  for (const Action &A : Function.Body) {
    if (A.Line)
      Text += "#line " + llvm::utostr(A.Line) +
              (A.File.empty() ? "" : " \"" + A.File.str() + "\"") + "\n";
    Text += std::string(2 + A.Column, ' ') + statement(A, Function) + "\n";
  }
  if (!Function.Ty->element()->is(TypeKind::Void))
    Text += "  return " + Zero + ";\n";
  return Text.empty() ? " {}\n" : " {\n" + Text + "}\n";
}

std::string DeclarationPrinter::print(const Declaration &D) {
  std::string Text = D.Link == Linkage::Static   ? "static "
                     : D.isExtern() || D.AliasOf ? "extern "
                                                 : "";
  Text += declarationOf(D.Ty, D.Name);
  if (D.isFunction() && !D.isExtern() && !D.AliasOf)
    return StringRef(attributesOf(D) + " " + Text).ltrim().str() + body(D);
  if (!D.Label.empty())
    Text += " __asm__(\"" + D.Label + "\")";
  return Text + attributesOf(D) + initializerOf(D) + ";\n";
}

std::string printAsC(const TranslationUnit &Unit, bool Cxx) {
  std::vector<const Type *> Roots;
  for (const Declaration &D :
       llvm::concat<const Declaration>(Unit.Globals, Unit.Locals))
    Roots.push_back(D.Ty);
  std::string Text = definitionsOf(Unit.Types, Roots);
  for (const Declaration &D : Unit.Globals)
    Text += DeclarationPrinter(Cxx).print(D);
  return Text;
}

} // namespace bpfhunt
