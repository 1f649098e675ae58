#include "generators/types/builders/DeclarationBuilder.h"

#include "harness/case/Prototype.h"

namespace bpfhunt {

using Dialect = TypePolicy::Dialect;

/// A larger variable gets no room in the file: it stays in .bss.
constexpr uint64_t MaxStoredSize = 1 << 16;
constexpr uint64_t MaxZeroedSize = uint64_t(1) << 36;
constexpr uint64_t MaxAutomaticSize = 48;
constexpr unsigned MaxActions = 5;
constexpr unsigned MaxLine = 1 << 24;
constexpr unsigned MaxColumn = 1 << 13;

constexpr StringRef DataSections[] = {
    "extra",       ".data",   ".rodata",      ".bss", ".data.x",
    ".rodata.x",   "license", ".struct_ops",  "maps", "?odd/name",
    ".rodata.str", ".bss.x",  ".addr_space.1"};
constexpr StringRef ExternSections[] = {".ksyms", ".kconfig", "extra", ".maps"};
constexpr StringRef CodeSections[] = {"xdp", "kprobe/a", ".text", "?tc",
                                      ".text.x"};

ArrayRef<Feature> declarationFeatures() {
  static constexpr Feature Table[] = {{"function-definitions", 60},
                                      {"externs", 45},
                                      {"statics", 45},
                                      {"weak-symbols", 25},
                                      {"common-symbols", 8},
                                      {"named-sections", 45},
                                      {"initializers", 35},
                                      {"aliases", 12},
                                      {"symbol-names", 10},
                                      {"wide-parameters", 15},
                                      {"local-variables", 35},
                                      {"local-types", 50},
                                      {"inlining-attributes", 40},
                                      {"no-debug", 6},
                                      {"source-positions", 12},
                                      {"string-literals", 15},
                                      {"asm-symbols", 6},
                                      {"variable-updates", 20},
                                      {"unreachable-ends", 4},
                                      {"trap-calls", 6, Capability::Trap},
                                      {"map-definitions", 15}};
  return Table;
}

/// Whether C++ refuses a variable of this type that has no initializer.
static bool needsInitializer(const Type *T) {
  if (T->has(TypeKind::Const) || T->is(TypeKind::Reference))
    return true;
  return T->innermost()->isRecord() &&
         llvm::any_of(T->innermost()->members(),
                      [](const Member &M) { return needsInitializer(M.Ty); });
}

/// Whether `{1}` can initialize it.
static bool startsWithInteger(const Type *T) {
  if (T->size() == 0 || T->has(TypeKind::Atomic))
    return false;
  T = T->innermost();
  if (!T->isRecord())
    return T->is(TypeKind::Integer);
  return !T->Plain->Attrs.Class && !T->members().front().Name.empty() &&
         T->members().front().Kind == Member::Role::Field &&
         startsWithInteger(T->members().front().Ty);
}

/// The initializer that makes its first integer 1.
static Expr *startingWithOne(Builder &B, const Type *T) {
  if (T->is(TypeKind::Integer))
    return B.convert(B.literal(1), T);
  return B.list(T, {startingWithOne(B, T->isRecord() ? T->members()[0].Ty
                                                     : T->element())});
}

/// Whether BPF can call it with zeros.
static bool isCallable(const Function &F) {
  return !F.Typedef && F.Parameters.size() <= RegisterArguments &&
         F.Result->size() <= 8 && !F.Result->isRecord() &&
         llvm::all_of(F.Parameters, [](const Variable *V) {
           return V->Ty->isSimpleScalar();
         });
}

static Declaration &declarationAt(const Expr *Address) {
  if (Address->Callee)
    return *Address->Callee;
  return *Address->Operands[0]->Var;
}

void DeclarationBuilder::add() {
  enum { Variable, Function, External, Alias, Map };
  switch (Features.choose({{"", 10},
                           {"function-definitions", 10},
                           {"externs", 8},
                           {"aliases", 4},
                           {"map-definitions", 6}})) {
  case Variable:
    return variable();
  case Function:
    return function();
  case External:
    return external();
  case Alias:
    return alias();
  default:
    return map();
  }
}

Linkage DeclarationBuilder::linkageOfDefinition() {
  if (Features.chance("statics", 45))
    return Linkage::Static;
  if (Features.chance("weak-symbols", 40))
    return Linkage::Weak;
  if (Features.chance("ir-linkages", 50))
    return Source.pick({Linkage::Private, Linkage::LinkOnce, Linkage::WeakOdr});
  return Linkage::Global;
}

const Type *DeclarationBuilder::definable(TypeBuilder &From, uint64_t MaxSize) {
  const Type *T = From.type();
  if (T->has(TypeKind::Const))
    MaxSize = std::min(MaxSize, MaxStoredSize);
  if (T->size() > MaxSize || (From.speaks(Dialect::Cxx) && needsInitializer(T)))
    return From.pointerTo(T);
  return T;
}

void DeclarationBuilder::placeVariable(Variable &D) {
  unsigned Percent = D.Ty->size() <= MaxStoredSize ? 60 : 0;
  bool Constant = D.Ty->has(TypeKind::Const);
  if (Features.chance("named-sections", Percent)) {
    // clang refuses constants and variables in one section.
    StringRef Section = Source.pick(DataSections);
    // A null pointer to a member is not made of zeros.
    bool Fits =
        !Section.starts_with(".bss") || Build.policy().Speaks != Dialect::Cxx;
    if (Fits &&
        SectionIsConstant.emplace(Section, Constant).first->second == Constant)
      D.Section = Section;
  }
  bool MayBeNonzero = !D.Section.starts_with(".bss") && startsWithInteger(D.Ty);
  if (Features.chance("initializers", MayBeNonzero ? Percent : 0))
    D.Initial = startingWithOne(B, D.Ty);
  D.Tags = Build.declTags();
}

Expr *DeclarationBuilder::declare(std::string Name, const Type *T) {
  if (T->is(TypeKind::Function))
    return B.functionAddress(B.function(std::move(Name), T));
  return B.addressOf(B.variable(
      Unit.Globals.emplace_back(Unit.add(Variable(std::move(Name), T)))));
}

Expr *DeclarationBuilder::zero(const Type *T) {
  return B.zero(T, Build.speaks(Dialect::Cxx) ? "{}" : "0");
}

/// Gives it its `return`, and lets later declarations refer to it.
void DeclarationBuilder::finish(Function &F) {
  if (!F.Result->is(TypeKind::Void))
    F.Body.push_back(B.statement(StmtKind::Return, zero(F.Result)));
  Addresses.push_back(B.functionAddress(&F));
}

void DeclarationBuilder::variable() {
  std::string Name = Build.name("v");
  Addresses.push_back(declare(Name, definable(Build, MaxZeroedSize)));
  Variable &V = *Unit.Globals.back();
  V.Link = linkageOfDefinition();
  placeVariable(V);
  bool Tentative = V.Link == Linkage::Global && V.Section.empty() &&
                   !V.Initial && !V.Ty->has(TypeKind::Const);
  if (Features.chance("common-symbols", Tentative ? 60 : 0))
    V.Link = Linkage::Common;
  if (Features.chance("symbol-names", 50))
    V.Label = Unit.Types.freshName("label");
  if (Features.chance("no-debug", 40))
    V.Attributes.push_back("nodebug");
  if (V.isStatic() && Source.chance(50))
    userOf(Addresses.back());
  else if (V.isStatic())
    V.Attributes.push_back("used");
}

void DeclarationBuilder::function() {
  std::string Name = Build.name("f");
  Function &F = *B.function(Name, Build.prototype(/*MayBeVariadic=*/false));
  F.Link = linkageOfDefinition();
  F.Tags = Build.declTags();
  if (Features.chance("named-sections", 50))
    F.Section = Source.pick(CodeSections);
  if (Features.chance("inlining-attributes", 70))
    F.Attributes = {Source.pick({"noinline", "always_inline", "optnone"})};
  if (Features.chance("no-debug", 40))
    F.Attributes = {"nodebug"};
  Source.repeat("action", 0, 2, MaxActions,
                [&] { F.Body.push_back(action(F)); });
  if (Features.chance("trap-calls", 50))
    F.Body.push_back(B.statement(StmtKind::Trap));
  else if (Features.chance("unreachable-ends", 50))
    F.Body.push_back(B.statement(StmtKind::Unreachable));
  finish(F);
  if (F.isStatic())
    userOf(Addresses.back());
}

void DeclarationBuilder::external() {
  bool IsPrototype = Source.chance(50);
  std::string Name = Build.name(IsPrototype ? "f" : "v");
  // C++ has no objects of type void.
  const Type *T =
      IsPrototype
          ? Build.prototype(/*MayBeVariadic=*/true)
          : Build.type({!Build.speaks(Dialect::Cxx), /*Spellable=*/true});
  if (Features.chance("flexible-arrays", T->isComplete() ? 40 : 0))
    T = Unit.Types.arrayOf(T, std::nullopt);
  Declaration &D = declarationAt(Addresses.emplace_back(declare(Name, T)));
  D.Link = Features.chance("weak-symbols", 50) ? Linkage::WeakExtern
                                               : Linkage::Extern;
  D.Tags = Build.declTags();
  if (Features.chance("named-sections", 70))
    D.Section = T->is(TypeKind::Function) ? ExternSections[0]
                                          : Source.pick(ExternSections);
  if (Features.chance("symbol-names", 50))
    D.Label = Unit.Types.freshName("label");
  userOf(Addresses.back());
}

void DeclarationBuilder::alias() {
  bool OfFunction = Source.chance(50);
  const Type *T = OfFunction ? Build.prototype(/*MayBeVariadic=*/false)
                             : Build.type({.Spellable = true});
  if (T->size() > MaxStoredSize)
    T = Build.pointerTo(T);
  Expr *Target = declare(Build.name(OfFunction ? "f" : "v"), T);
  if (OfFunction)
    finish(*Target->Callee);
  else
    Addresses.push_back(Target);
  Addresses.push_back(declare(Build.name("alias"), T));
  declarationAt(Addresses.back()).AliasOf = &declarationAt(Target);
  if (Source.chance(60))
    userOf(Addresses.back());
}

// A function changes when maps are visited, and may reach their types itself.
void DeclarationBuilder::map() {
  Expr *Address = Addresses.emplace_back(B.addressOf(B.variable(Maps.add())));
  if (!Features.chance("map-users", 50))
    return;
  std::string Name = Build.name("f");
  Function &F = *B.function(Name, Build.prototype(/*MayBeVariadic=*/false));
  F.Body = {keep(B.clone(Address))};
  finish(F);
}

void DeclarationBuilder::userOf(Expr *Address) {
  TypeTable &Types = Unit.Types;
  if (!Features.chance("initializers", 50)) {
    Function &F = *Unit.add(Function(Types.freshName("f"), Types.voidType()));
    F.Body = {useOf(Address)};
    return finish(F);
  }
  Address = B.clone(Address);
  const Type *T = Types.arrayOf(B.voidPointer(), 1);
  Addresses.push_back(declare(Types.freshName("v"), T));
  Variable &V = *Unit.Globals.back();
  V.Initial =
      B.list(T, {Source.chance(20) ? B.offset(B.bytesAt(Address), B.literal(1))
                                   : B.cast(Address, B.voidPointer())});
  if (Features.chance("named-sections", 40))
    V.Section = ".hooks";
}

Stmt *DeclarationBuilder::useOf(Expr *Address) {
  Address = B.clone(Address);
  const Type *T = Address->Ty->element();
  if (Features.chance("asm-symbols", 60))
    return Unit.add(Stmt{.Kind = StmtKind::Asm,
                         .Asm = {"r0 = %0 ll", {}, {{"i", Address}}, {"r0"}}});
  bool Writable = T->size() && !T->has(TypeKind::Const);
  if (Features.chance("variable-updates", Writable ? 70 : 0)) {
    const Type *Byte = Unit.Types.integer(8, false);
    Expr *First = B.deref(B.cast(Address, Unit.Types.pointerTo(Byte)));
    return B.perform(B.assign(First, B.literal(1), Op::Add));
  }
  Function *Callee = Address->Callee;
  if (Source.chance(25) || !Callee || !isCallable(*Callee))
    return keep(Address);
  std::vector<Expr *> Zeros;
  for (const Variable *V : Callee->Parameters)
    Zeros.push_back(zero(V->Ty));
  return B.perform(B.call(Callee, std::move(Zeros)));
}

// A table of its own starts its names afresh, so they hide those outside.
Stmt *DeclarationBuilder::local() {
  Stmt *Scope = B.statement(StmtKind::Scope);
  bool Static = Features.chance("statics", 70);
  uint64_t MaxSize = Static ? MaxStoredSize : MaxAutomaticSize;
  const Type *T;
  if (Features.chance("local-types", 60)) {
    TypeTable &Types = Unit.addTypes();
    TypePolicy Policy = Build.policy();
    Policy.MemberPrefix = "n";
    TypeBuilder Inner(Source, Features, Types, Policy);
    T = definable(Inner, MaxSize);
    Scope->Types = &Types;
  } else {
    T = definable(Build, MaxSize);
  }
  Variable *V = Unit.add(
      Variable("local", T,
               Static ? Variable::Storage::Global : Variable::Storage::Local));
  if (Static) {
    V->Link = Linkage::Static;
    placeVariable(*V);
  }
  Scope->Body = {B.declare(V), keep(B.addressOf(B.variable(V)))};
  return Scope;
}

Stmt *DeclarationBuilder::action(const Function &F) {
  enum { Literal, Parameter, Global, Local };
  Stmt *S;
  switch (Source.weighted({1 + Features.weight("string-literals", 6),
                           F.Parameters.empty() ? 0u : 8u,
                           Addresses.empty() ? 0u : 8u,
                           Features.weight("local-variables", 10)})) {
  case Literal:
    Features.use("string-literals");
    S = keep(B.string("text"));
    break;
  case Parameter: {
    Expr *Given = B.variable(Source.pick(F.Parameters));
    S = keep(Given->Ty->isSimpleScalar()
                 ? B.cast(Given, Unit.Types.integer(64, true))
                 : B.addressOf(Given));
    break;
  }
  case Global:
    S = useOf(Source.pick(Addresses));
    break;
  default:
    Features.use("local-variables");
    S = local();
  }
  if (Features.chance("source-positions", 60)) {
    S->At.Line = Source.magnitude(0, MaxLine);
    S->At.Column = Source.magnitude(0, MaxColumn);
    S->At.File = Source.pick({"", "other.h", "/elsewhere/other.h"});
  }
  return S;
}

} // namespace bpfhunt
