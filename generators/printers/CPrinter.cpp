#include "generators/printers/CPrinter.h"

#include "generators/printers/CExprPrinter.h"
#include "generators/printers/CTypePrinter.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace bpfhunt {
namespace {

class CPrinter {
public:
  explicit CPrinter(Program &P) : P(P) {}
  std::string print();

private:
  /// Starts a line, \p Outdent levels to the left.
  void line(const Twine &Text, unsigned Outdent = 0);
  void directive(const Twine &Text) { Out += "\n" + Text.str(); }
  std::string declaration(const Variable &V);
  std::string heading(const Function &F);
  void printTypes(const TypeTable &Types, ArrayRef<const Type *> Used);
  std::string asmOperands(ArrayRef<AsmOperand> Operands);
  /// The statements on one line.
  std::string inlined(const Block &Body);

  void printBlock(const Block &Body);
  /// Returns whether it ended with a brace.
  bool printBody(const Block &Body, bool ForceBraces = false);
  void printIf(const Stmt &S, StringRef Prefix = "");
  void printAsm(const Stmt &S);
  void printStatement(const Stmt &S);
  void printFunction(const Function &F);

  Program &P;
  CExprPrinter Exprs;
  std::string Out;
  unsigned Indent = 0;
  /// How much further the next line is indented.
  unsigned Shift = 0;
  const Type *SwitchType = nullptr;
};

} // namespace

constexpr StringRef PragmaBegin =
    "#pragma clang attribute push(__attribute__((preserve_access_index)), "
    "apply_to = record)\n";
constexpr StringRef PragmaEnd = "#pragma clang attribute pop\n";

/// What comes before the type in a declaration.
static std::string specifiers(const Declaration &S) {
  std::vector<std::string> All = S.Attributes;
  if (!S.Section.empty())
    All.push_back(("section(\"" + S.Section + "\")").str());
  if (S.Link == Linkage::Weak || S.Link == Linkage::WeakExtern)
    All.push_back("weak");
  if (S.Link == Linkage::Common)
    All.push_back("common");
  if (S.AliasOf)
    All.push_back("alias(\"" + S.AliasOf->linkName() + "\")");
  for (const std::string &Tag : S.Tags)
    All.push_back("btf_decl_tag(\"" + Tag + "\")");
  std::string Text = S.isStatic()       ? "static "
                     : S.isDefinition() ? ""
                                        : "extern ";
  return All.empty() ? Text : Text + attribute(llvm::join(All, ", ")) + " ";
}

static std::string asmLabel(const Declaration &S) {
  return S.Label.empty() ? "" : " asm(\"" + S.Label + "\")";
}

/// The types that the text of \p Body and of \p Variables spells.
static std::vector<const Type *> typesIn(const Block &Body,
                                         ArrayRef<Variable *> Variables = {}) {
  std::vector<const Type *> Types;
  auto Note = [&](Expr &E) {
    if (E.Kind == ExprKind::Cast || E.Kind == ExprKind::Constant)
      Types.push_back(E.Ty);
    if (E.Computed)
      Types.push_back(E.Computed);
  };
  for (Variable *V : Variables) {
    Types.push_back(V->Ty);
    forEachExpr(V->Initial, Note);
  }
  forEachExpr(Body, Note);
  forEachStmt(Body, [&](Stmt &S) {
    if (S.Counter)
      Types.push_back(S.Counter->Ty);
  });
  return Types;
}

static bool isLabel(const Stmt &S) {
  return S.Kind == StmtKind::Case || S.Kind == StmtKind::Default ||
         (S.Kind == StmtKind::Label && S.Body.empty());
}

/// Whether \p Body needs no braces, whatever follows it.
static bool isSimple(const Block &Body) {
  if (Body.size() != 1)
    return false;
  const Stmt &S = *Body[0];
  if (S.Kind == StmtKind::Asm)
    return S.Asm.Text.empty();
  return llvm::is_contained(
      {StmtKind::Do, StmtKind::Keep, StmtKind::Break, StmtKind::Continue,
       StmtKind::Goto, StmtKind::ComputedGoto, StmtKind::Return,
       StmtKind::Unreachable, StmtKind::Trap, StmtKind::Hole},
      S.Kind);
}

std::string CPrinter::heading(const Function &F) {
  if (!F.Helper)
    return specifiers(F) + declarationOf(P.typeOf(F), F.Name) + asmLabel(F);
  Declaration Pointer = F;
  Pointer.Link = Linkage::Static;
  return formatv("{0}{1} = (void *){2}", specifiers(Pointer),
                 declarationOf(P.typeOf(F), "(*const " + F.Name + ")"),
                 F.Helper);
}

void CPrinter::printTypes(const TypeTable &Types, ArrayRef<const Type *> Used) {
  std::string Text = definitionsOf(Types, Used);
  for (StringRef Line : llvm::split(Text, '\n'))
    if (!Line.empty())
      line(Line);
}

void CPrinter::line(const Twine &Text, unsigned Outdent) {
  Out += "\n" +
         std::string(2 * (Indent - std::min(Indent, Outdent)) +
                         std::exchange(Shift, 0),
                     ' ') +
         Text.str();
}

std::string CPrinter::declaration(const Variable &V) {
  std::string Text =
      specifiers(V) +
      (V.IsDeduced ? "__auto_type " + V.Name : declarationOf(V.Ty, V.Name)) +
      asmLabel(V);
  return V.Initial ? Text + " = " + Exprs.printConverted(V.Initial) : Text;
}

std::string CPrinter::inlined(const Block &Body) {
  std::string Saved = std::exchange(Out, "");
  printBlock(Body);
  std::string Text;
  for (StringRef Line : llvm::split(Out, '\n'))
    if (!Line.empty())
      Text += (Text.empty() ? "" : " ") + Line.trim().str();
  Out = std::move(Saved);
  return Text;
}

void CPrinter::printBlock(const Block &Body) {
  for (const Stmt *S : Body)
    printStatement(*S);
  if (!Body.empty() && isLabel(*Body.back()))
    Out += ';';
}

bool CPrinter::printBody(const Block &Body, bool ForceBraces) {
  bool Braces = ForceBraces || !isSimple(Body);
  Out += Braces ? " {" : "";
  ++Indent;
  printBlock(Body);
  --Indent;
  if (Braces)
    line("}");
  return Braces;
}

void CPrinter::printIf(const Stmt &S, StringRef Prefix) {
  Out += Prefix.str() + "if (" + Exprs.print(S.Value) + ")";
  bool Braced = printBody(S.Body);
  if (S.Else.empty())
    return;
  if (Braced)
    Out += " else";
  else
    line("else");
  if (S.Else.size() == 1 && S.Else[0]->Kind == StmtKind::If)
    printIf(*S.Else[0], " ");
  else
    printBody(S.Else);
}

std::string CPrinter::asmOperands(ArrayRef<AsmOperand> Operands) {
  SmallVector<std::string> Texts;
  for (const AsmOperand &Operand : Operands)
    Texts.push_back('"' + Operand.Constraint + "\"(" +
                    Exprs.print(Operand.Value) + ")");
  return llvm::join(Texts, ", ");
}

void CPrinter::printAsm(const Stmt &S) {
  const InlineAsm &A = S.Asm;
  SmallVector<std::string> Clobbers, Labels;
  for (const std::string &Clobber : A.Clobbers)
    Clobbers.push_back('"' + Clobber + '"');
  for (unsigned Label : A.Labels)
    Labels.push_back(labelName(Label));
  SmallVector<std::string> Parts = {
      '"' + A.Text + '"', asmOperands(A.Outputs), asmOperands(A.Inputs),
      llvm::join(Clobbers, ", "), llvm::join(Labels, ", ")};
  while (Parts.back().empty())
    Parts.pop_back();
  std::string Text = Labels.empty() ? "asm volatile(" : "asm goto(";
  for (auto [I, Part] : llvm::enumerate(Parts))
    Text += (I ? " :" : "") + (I && !Part.empty() ? " " + Part : Part);

  if (A.Text.empty())
    return line(Text + ");");
  directive("#ifdef __bpf__");
  line(Text + ");");
  if (!S.Body.empty()) {
    directive("#else");
    printBlock(S.Body);
  }
  directive("#endif");
  // On the host, a label before this must still have a statement to label.
  if (S.Body.empty())
    line(";");
}

void CPrinter::printStatement(const Stmt &S) {
  if (S.At.Line)
    directive("#line " + Twine(S.At.Line) +
              (S.At.File.empty() ? "" : " \"" + S.At.File.str() + "\""));
  Shift = S.At.Column;
  switch (S.Kind) {
  case StmtKind::Do:
    return line(Exprs.print(S.Value) + ";");
  case StmtKind::Keep:
    return line("asm volatile(\"\" : : \"r\"(" + Exprs.print(S.Value) + "));");
  case StmtKind::Declare:
    return line(declaration(*S.Counter) + ";");
  case StmtKind::Scope:
    line("{");
    ++Indent;
    if (S.Types)
      printTypes(*S.Types, typesIn(S.Body));
    printBlock(S.Body);
    --Indent;
    return line("}");
  case StmtKind::If:
    line("");
    return printIf(S);
  case StmtKind::For:
    if (S.Rolled || S.Unrolled)
      directive(S.Rolled ? "#pragma nounroll" : "#pragma unroll");
    line("for (" + declaration(*S.Counter) + "; ");
    Out += Exprs.print(S.Value) + "; ";
    Out += Exprs.print(S.Advance) + ")";
    printBody(S.Body);
    return;
  case StmtKind::While:
    line("while (" + Exprs.print(S.Value) + ")");
    printBody(S.Body);
    return;
  case StmtKind::DoWhile:
    line("do");
    printBody(S.Body, /*ForceBraces=*/true);
    Out += " while (" + Exprs.print(S.Value) + ");";
    return;
  case StmtKind::Switch: {
    const Type *Outer = std::exchange(SwitchType, S.Value->Ty);
    line("switch (" + Exprs.print(S.Value) + ")");
    printBody(S.Body, /*ForceBraces=*/true);
    SwitchType = Outer;
    return;
  }
  case StmtKind::Case:
    line("case " + constantText(SwitchType, S.Low), 1);
    Out += S.High == S.Low ? ":"
                           : " ... " + constantText(SwitchType, S.High) + ":";
    return;
  case StmtKind::Default:
    return line("default:", 1);
  case StmtKind::Break:
    return line("break;");
  case StmtKind::Continue:
    return line("continue;");
  case StmtKind::Label:
    line(labelName(S.Number) + ":", 1);
    return printBlock(S.Body);
  case StmtKind::Goto:
    return line("goto " + labelName(S.Number) + ";");
  case StmtKind::ComputedGoto:
    return line("goto *" + Exprs.print(S.Value, Binding::Prefix) + ";");
  case StmtKind::Return:
    if (!S.Value)
      return line("return;");
    return line("return " + Exprs.printConverted(S.Value, Binding::Comma) +
                ";");
  case StmtKind::Unreachable:
    return line(S.Value ? Exprs.print(S.Value) + ";"
                        : "__builtin_unreachable();");
  case StmtKind::Trap:
    return line("__builtin_trap();");
  case StmtKind::Asm:
    return printAsm(S);
  case StmtKind::Sequence:
    return line(Exprs.nest(inlined(S.Body) + " " + HoleMark, "", S.Number));
  case StmtKind::Nest: {
    std::string Innermost = inlined(S.Else);
    if (!isSimple(S.Else))
      Innermost = "{ " + Innermost + " }";
    return line(Exprs.nest(inlined(S.Body), Innermost, S.Number));
  }
  case StmtKind::Hole:
    return line(Twine(HoleMark));
  }
}

void CPrinter::printFunction(const Function &F) {
  if (F.Line)
    directive("#line " + Twine(F.Line));
  line(heading(F) + " {");
  ++Indent;
  if (F.Types)
    printTypes(*F.Types, typesIn(F.Body, F.Locals));
  for (const Variable *V : F.Locals)
    line(declaration(*V) + ";");
  printBlock(F.Body);
  --Indent;
  line("}");
}

std::string CPrinter::print() {
  std::vector<const Function *> InInitializers;
  for (const Variable *V : P.Globals)
    forEachExpr(V->Initial,
                [&](Expr &E) { InInitializers.push_back(E.Callee); });
  for (const Function *F : P.Functions)
    if (!F->isDefinition() || llvm::is_contained(InInitializers, F))
      line(heading(*F) + ";");
  for (const Variable *V : P.Globals)
    line(declaration(*V) + ";");
  for (const Function *F : P.Functions)
    if (F->isDefinition())
      printFunction(*F);
  return Exprs.prelude() + StringRef(Out).ltrim().str() + "\n";
}

/// \p Text with the pragma in place of the attribute.
static std::string withPragma(std::string Text) {
  std::string Attribute = " " + attribute("preserve_access_index");
  for (size_t At; (At = Text.find(Attribute)) != std::string::npos;)
    Text.erase(At, Attribute.size());
  return (PragmaBegin + Text + PragmaEnd).str();
}

std::string printC(Program &P) {
  std::vector<const Type *> Used = typesIn({}, P.Globals);
  for (const Function *F : P.Functions) {
    Used.push_back(P.typeOf(*F));
    llvm::append_range(Used, typesIn(F->Body, F->Locals));
  }
  std::string Types = definitionsOf(P.Types, Used, [&](const Type *T) {
    std::string Here = definitionOf(T);
    std::string There = P.Moved.of(T) == T ? Here : definitionOf(P.Moved.of(T));
    if (Here == There)
      return Here;
    return "#ifdef " + MovedMacro.str() + "\n" + There + "#else\n" + Here +
           "#endif\n";
  });
  return (P.UsesAccessPragma ? withPragma(Types) : Types) + CPrinter(P).print();
}

} // namespace bpfhunt
