// Variables and control flow.

#include "generators/printers/IRFunctionPrinter.h"

#include "generators/model/Arithmetic.h"
#include "generators/printers/IRPrinter.h"

#include "llvm/ADT/StringExtras.h"

namespace bpfhunt {

ArrayRef<Feature> irProgramFeatures() {
  static constexpr Feature Table[] = {
      {"narrow-operations", 60}, {"odd-widths", 40},
      {"speculation", 60},       {"stack-variables", 10},
      {"dead-cycles", 8},        {"debug-values", 50},
      {"poison-flags", 50},      {"extension-attributes", 40},
      {"stack-saves", 4},        {"vector-operations", 8},
      {"vector-memory", 8},      {"aggregate-values", 40},
      {"narrow-switches", 60}};
  return Table;
}

void IRFunctionPrinter::survey() {
  auto Visit = [&](Expr &E) {
    if (E.Kind == ExprKind::AddressOf)
      AddressTaken.insert(E.Operands[0]->Var);
    if (E.Kind == ExprKind::LabelAddress)
      LabelsTaken.insert(E.Value);
  };
  forEachStmt(F.Body, [&](Stmt &S) {
    if (S.Counter)
      Counters.push_back(S.Counter);
  });
  forEachExpr(F, Visit);
}

void IRFunctionPrinter::placeVariables() {
  std::vector<const Variable *> All(F.Parameters.begin(), F.Parameters.end());
  llvm::append_range(All, F.Locals);
  llvm::append_range(All, Counters);
  for (const Variable *V : All) {
    const Type *T = V->Ty;
    Home &H = Homes[V];
    H.Align = llvm::bit_floor(T->align());
    H.Volatile = T->has(TypeKind::Volatile);
    bool Scalar = T->isIntegral() || T->is(TypeKind::Pointer);
    // What is passed in a register may be wider there than its type.
    bool Widened = V->Kind == Variable::Storage::Parameter && !T->size();
    if (!V->isAutomatic()) {
      Globals.define(*V, &F, Debug.Node);
      H.Address = Globals.addressOf(*V);
    } else if (!Scalar || H.Volatile || AddressTaken.count(V) ||
               Module.Style.take("stack-variables")) {
      H.Address = Body.allocate(Widened ? 8 : T->size(), H.Align);
    } else {
      H.Register = Blocks.addVariable({Globals.registerType(T), "undef"});
    }
  }
  for (const Variable *V : F.Parameters)
    store(Homes[V], V->Ty, {Globals.registerType(V->Ty), localName(V->Name)});
  for (const Variable *V : F.Locals)
    if (V->isAutomatic() && V->Initial)
      initialize(Homes[V], V->Ty, V->Initial);
}

unsigned IRFunctionPrinter::pastJumps(unsigned Number) const {
  while (Graph.Steps[Number].Kind == StepKind::Jump)
    Number = Graph.Steps[Number].Next[0];
  return Number;
}

std::vector<unsigned> IRFunctionPrinter::successors(const Step &S) const {
  std::vector<unsigned> Numbers;
  for (unsigned Next : S.Next)
    Numbers.push_back(pastJumps(Next));
  if (S.Kind == StepKind::ComputedGoto)
    for (unsigned Label : LabelsTaken)
      Numbers.push_back(Graph.Labels.at(Label));
  return Numbers;
}

std::string IRFunctionPrinter::labelOf(unsigned Number) const {
  const Step &S = Graph.Steps[Number];
  return S.Kind == StepKind::Label ? labelName(S.From->Number)
                                   : "s" + llvm::utostr(Number);
}

void IRFunctionPrinter::noteParameter() {
  if (Debug.Parameters.empty() || !Module.Style.take("debug-values"))
    return;
  size_t Which = Line % F.Parameters.size();
  const Home &H = Homes[F.Parameters[Which]];
  if (H.Register)
    Body.describe(Blocks.get(*H.Register), Debug.Parameters[Which]);
}

/// The value of \p S before C promoted it, if every case fits that type.
const Expr *IRFunctionPrinter::switchedValue(const Step &S) {
  if (S.Kind != StepKind::Switch || !S.Value->Implicit)
    return S.Value;
  const Expr *Narrow = S.Value->Operands[0];
  bool Fits = Narrow->Ty->size() < S.Value->Ty->size() &&
              llvm::all_of(
                  S.Cases,
                  [&](const Stmt *Case) {
                    return fit(Case->Low, Narrow->Ty) == Case->Low;
                  });
  return Fits && Module.Style.take("narrow-switches") ? Narrow : S.Value;
}

void IRFunctionPrinter::printTerminator(const Step &S) {
  std::vector<std::string> Labels;
  for (unsigned Next : successors(S))
    Labels.push_back(labelOf(Next));
  if (S.Kind == StepKind::Branch)
    return Blocks.branch(condition(S.Value), Labels[0], Labels[1]);

  IRValue V = value(switchedValue(S));
  for (std::string &Label : Labels)
    Label = Blocks.edgeTo(Label);
  if (S.Kind == StepKind::ComputedGoto)
    return Body.perform("indirectbr " + V.typed() + ", [" +
                        llvm::join(Labels, ", ") + "]");
  std::string Cases;
  for (auto [Index, Case] : llvm::enumerate(S.Cases))
    Cases += " " + integerConstant(V.width(), Case->Low).typed() + ", " +
             Labels[Index + 1];
  Body.perform("switch " + V.typed() + ", " + Labels[0] + " [" + Cases + " ]");
}

void IRFunctionPrinter::printStep(const Step &S) {
  Position At = S.From ? S.From->At : Position();
  ++Line;
  if (!Debug.Node.empty())
    Body.Location = Module.Debug.location(Debug.Node, At.Line ? At.Line : Line,
                                          At.Column + 1, At.File);
  switch (S.Kind) {
  case StepKind::Jump:
  case StepKind::Label:
    return;
  case StepKind::Declare: {
    const Variable *V = S.From->Counter;
    if (V->isAutomatic() && V->Initial)
      initialize(Homes[V], V->Ty, V->Initial);
    return;
  }
  case StepKind::Do: {
    IRValue V = value(S.Value);
    if (S.From->Kind == StmtKind::Keep)
      Body.perform("call void asm sideeffect \"\", \"r\"(" + V.typed() + ")");
    return noteParameter();
  }
  case StepKind::Return:
    if (SavedStack)
      Body.callDeclared("llvm.stackrestore", "void", *SavedStack);
    if (S.Value)
      return Body.perform("ret " + value(S.Value).typed());
    return Body.perform(F.Result->is(TypeKind::Void) ? "ret void"
                                                     : "unreachable");
  case StepKind::Stop:
    if (S.Value)
      value(S.Value);
    if (S.From->Kind == StmtKind::Trap)
      Body.callDeclared("llvm.trap", "void", {});
    noteParameter();
    return Body.perform("unreachable");
  default:
    return printTerminator(S);
  }
}

void IRFunctionPrinter::printGraph() {
  // A label is printed even if nothing reaches it: its address may be taken.
  std::vector<unsigned> Order;
  std::vector<unsigned> Edges(Graph.Steps.size());
  std::vector<unsigned> Pending;
  for (auto [Label, Number] : llvm::reverse(Graph.Labels))
    Pending.push_back(Number);
  Pending.push_back(0);
  while (!Pending.empty()) {
    unsigned Number = Pending.back();
    Pending.pop_back();
    if (Edges[Number]++)
      continue;
    Order.push_back(Number);
    llvm::append_range(Pending, llvm::reverse(successors(Graph.Steps[Number])));
  }

  // In this order, a step with one edge into it follows the step at its tail.
  auto IsJoin = [&](unsigned Number) {
    return Edges[Number] > 1 || Graph.Steps[Number].Kind == StepKind::Label;
  };
  bool Continues = true;
  for (unsigned Number : Order) {
    const Step &S = Graph.Steps[Number];
    if (!Continues)
      Blocks.start(labelOf(Number), /*Open=*/IsJoin(Number));
    printStep(S);
    bool Falls = S.Next.size() == 1 && S.Kind != StepKind::Switch;
    Continues = Falls && !IsJoin(pastJumps(S.Next[0]));
    if (Falls && !Continues)
      Blocks.jumpTo(labelOf(pastJumps(S.Next[0])));
  }
}

// Where nothing leads, an instruction may be its own operand.
void IRFunctionPrinter::printDeadCode() {
  Blocks.start("dead");
  for (const Variable *V : F.Parameters) {
    IRValue Self = {Globals.registerType(V->Ty), "%dead." + V->Name};
    if (Self.isPointer()) {
      Body.perform(Self.Text + " = getelementptr i8, " + Self.typed() +
                   ", i64 1");
      Body.load("i8", Self, 1, /*Volatile=*/true);
    } else {
      Body.perform(Self.Text + " = xor " + Self.typed() + ", %" + V->Name);
    }
  }
  Blocks.jumpTo("dead");
}

std::string IRFunctionPrinter::passedType(const Type *T, bool IsResult) {
  std::string Ty = Globals.registerType(T);
  if (!T->isIntegral() || T->width() > 32 ||
      !Module.Style.take("extension-attributes"))
    return Ty;
  std::string Extension = T->isSigned() ? "signext" : "zeroext";
  return IsResult ? Extension + " " + Ty : Ty + " " + Extension;
}

void IRFunctionPrinter::print(const Type *Ty) {
  if (F.AliasOf)
    return Globals.defineAlias(F, Globals.functionType(F));
  std::vector<std::string> Listed;
  for (const Variable *V : F.Parameters)
    Listed.push_back(passedType(V->Ty, /*IsResult=*/false) +
                     (F.isExtern() ? "" : " " + localName(V->Name)));
  if (F.Variadic)
    Listed.push_back("...");
  std::string Head =
      formatv("{0}{1} {2}({3})", Globals.linkageOf(F),
              passedType(F.Result, /*IsResult=*/true), globalName(F.linkName()),
              llvm::join(Listed, ", "));
  for (StringRef Attribute : {"noinline", "noreturn"})
    if (F.has(Attribute))
      Head += " " + Attribute.str();
  if (!F.Section.empty())
    Head += " section \"" + F.Section.str() + "\"";
  if (Globals.isDescribed(F))
    Debug = Module.Debug.function(F, Ty);
  std::string Attachment = Debug.Node.empty() ? "" : " !dbg " + Debug.Node;
  if (F.isExtern())
    return Module.add("declare" + Attachment + " " + Head);

  survey();
  placeVariables();
  if (Module.Style.take("stack-saves"))
    SavedStack = Body.callDeclared("llvm.stacksave", Module.pointerType(), {});
  printGraph();
  if (Module.Style.take("dead-cycles"))
    printDeadCode();
  Module.add("define " + Head + Attachment + " {\n" + Blocks.finish() + "}");
}

void printAsIR(Program &Code, bool BigEndian, bool DebugInfo,
               IRModule &Module) {
  IRGlobalPrinter Globals(Module, BigEndian, DebugInfo);
  for (const Variable *V : Code.Globals)
    Globals.define(*V);
  for (const Function *F : Code.Functions)
    IRFunctionPrinter(*F, Globals).print(Code.typeOf(*F));
}

} // namespace bpfhunt
