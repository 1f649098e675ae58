#include "generators/types/builders/DeclarationBuilder.h"

#include "generators/types/builders/MapBuilder.h"

namespace bpfhunt {

using Linkage = Declaration::Linkage;
using Action = Declaration::Action;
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

static bool takesZeros(const Type &Function) {
  return llvm::all_of(Function.members(),
                      [](const Member &M) { return M.Ty->isSimpleScalar(); });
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
    return MapBuilder(Build, Unit).add();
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

void DeclarationBuilder::placeVariable(Declaration &D) {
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
  D.Nonzero = Features.chance("initializers", MayBeNonzero ? Percent : 0);
  D.Tags = Build.declTags();
}

void DeclarationBuilder::variable() {
  Declaration D = {Build.name("v"), definable(Build, MaxZeroedSize)};
  D.Link = linkageOfDefinition();
  placeVariable(D);
  bool Tentative = D.Link == Linkage::Global && D.Section.empty() &&
                   !D.Nonzero && !D.Ty->has(TypeKind::Const);
  if (Features.chance("common-symbols", Tentative ? 60 : 0))
    D.Link = Linkage::Common;
  if (Features.chance("symbol-names", 50))
    D.Label = Unit.Types.freshName("label");
  if (Features.chance("no-debug", 40))
    D.Attribute = "nodebug";
  bool NeedsUser = D.Link == Linkage::Static && Source.chance(50);
  D.Retained = D.Link == Linkage::Static && !NeedsUser;
  Unit.Globals.push_back(std::move(D));
  if (NeedsUser)
    userOf(Unit.Globals.back());
}

void DeclarationBuilder::function() {
  Declaration D = {Build.name("f"), Build.prototype(/*MayBeVariadic=*/false)};
  D.Link = linkageOfDefinition();
  D.Tags = Build.declTags();
  if (Features.chance("named-sections", 50))
    D.Section = Source.pick(CodeSections);
  if (Features.chance("inlining-attributes", 70))
    D.Attribute = Source.pick({"noinline", "always_inline", "optnone"});
  if (Features.chance("no-debug", 40))
    D.Attribute = "nodebug";
  Source.repeat("action", 0, 2, MaxActions,
                [&] { D.Body.push_back(action(D)); });
  if (Features.chance("trap-calls", 50))
    D.Body.push_back({Action::Form::Trap});
  else if (Features.chance("unreachable-ends", 50))
    D.Body.push_back({Action::Form::Unreachable});
  Unit.Globals.push_back(std::move(D));
  if (Unit.Globals.back().Link == Linkage::Static)
    userOf(Unit.Globals.back());
}

void DeclarationBuilder::external() {
  Declaration D;
  if (Source.chance(50)) {
    D = {Build.name("f"), Build.prototype(/*MayBeVariadic=*/true)};
  } else {
    // C++ has no objects of type void.
    TypeWish Wish = {!Build.speaks(Dialect::Cxx), /*Spellable=*/true};
    D = {Build.name("v"), Build.type(Wish)};
    if (Features.chance("flexible-arrays", D.Ty->isComplete() ? 40 : 0))
      D.Ty = Unit.Types.arrayOf(D.Ty, std::nullopt);
  }
  D.Link = Features.chance("weak-symbols", 50) ? Linkage::WeakExtern
                                               : Linkage::Extern;
  D.Tags = Build.declTags();
  if (Features.chance("named-sections", 70))
    D.Section =
        D.isFunction() ? ExternSections[0] : Source.pick(ExternSections);
  if (Features.chance("symbol-names", 50))
    D.Label = Unit.Types.freshName("label");
  Unit.Globals.push_back(std::move(D));
  userOf(Unit.Globals.back());
}

void DeclarationBuilder::alias() {
  Declaration Target = {Build.name("v")};
  if (Source.chance(50)) {
    Target = {Build.name("f"), Build.prototype(/*MayBeVariadic=*/false)};
  } else {
    Target.Ty = Build.type({.Spellable = true});
    if (Target.Ty->size() > MaxStoredSize)
      Target.Ty = Build.pointerTo(Target.Ty);
  }
  Unit.Globals.push_back(Target);
  Unit.Globals.push_back({.Name = Build.name("alias"),
                          .Ty = Target.Ty,
                          .AliasOf = &Unit.Globals.back()});
  if (Source.chance(60))
    userOf(Unit.Globals.back());
}

void DeclarationBuilder::userOf(const Declaration &Target) {
  TypeTable &Types = Unit.Types;
  if (!Features.chance("initializers", 50)) {
    Unit.Globals.push_back({.Name = Types.freshName("f"),
                            .Ty = Types.function(Types.voidType(), {}),
                            .Body = {useOf(Target)}});
    return;
  }
  Declaration D = {Types.freshName("v"),
                   Types.arrayOf(Types.pointerTo(Types.voidType()), 1)};
  D.Addresses = {&Target};
  D.Displacement = Source.chance(20);
  if (Features.chance("named-sections", 40))
    D.Section = ".hooks";
  Unit.Globals.push_back(std::move(D));
}

Action DeclarationBuilder::useOf(const Declaration &Target) {
  bool Callable = Target.isFunction() && takesZeros(*Target.Ty) &&
                  Target.Ty->members().size() <= 5 && !Target.Ty->isSugar() &&
                  Target.Ty->element()->size() <= 8 &&
                  !Target.Ty->element()->isRecord();
  bool Writable = !Target.isFunction() && Target.Ty->size() &&
                  !Target.Ty->has(TypeKind::Const);
  if (Features.chance("asm-symbols", 60))
    return {Action::Form::NameInAsm, &Target};
  if (Features.chance("variable-updates", Writable ? 70 : 0))
    return {Action::Form::Update, &Target};
  bool Calls = !Source.chance(25) && Callable;
  return {Calls ? Action::Form::Call : Action::Form::TakeAddress, &Target};
}

// A table of its own starts its names afresh, so they hide those outside.
Action DeclarationBuilder::local() {
  Action A = {Action::Form::Declare};
  Declaration D = {"local"};
  D.Link =
      Features.chance("statics", 70) ? Linkage::Static : Linkage::Automatic;
  uint64_t MaxSize =
      D.Link == Linkage::Static ? MaxStoredSize : MaxAutomaticSize;
  if (Features.chance("local-types", 60)) {
    TypeTable &Types = Unit.LocalTypes.emplace_back();
    TypePolicy Policy = Build.policy();
    Policy.MemberPrefix = "n";
    TypeBuilder Inner(Source, Features, Types, Policy);
    D.Ty = definable(Inner, MaxSize);
    A.LocalTypes = &Types;
  } else {
    D.Ty = definable(Build, MaxSize);
  }
  if (D.Link == Linkage::Static)
    placeVariable(D);
  A.Target = &Unit.Locals.emplace_back(std::move(D));
  return A;
}

Action DeclarationBuilder::action(const Declaration &Function) {
  enum { Literal, Parameter, Global, Local };
  size_t Parameters = Function.Ty->members().size();
  Action A = {Action::Form::UseLiteral};
  switch (Source.weighted({1 + Features.weight("string-literals", 6),
                           Parameters ? 8u : 0u, Unit.Globals.empty() ? 0u : 8u,
                           Features.weight("local-variables", 10)})) {
  case Literal:
    Features.use("string-literals");
    break;
  case Parameter:
    A = {.Kind = Action::Form::UseParameter,
         .Parameter = Source.below(Parameters)};
    break;
  case Global:
    A = useOf(Source.pick(Unit.Globals));
    break;
  default:
    Features.use("local-variables");
    A = local();
  }
  if (Features.chance("source-positions", 60)) {
    A.Line = Source.magnitude(0, MaxLine);
    A.Column = Source.magnitude(0, MaxColumn);
    A.File = Source.pick({"", "other.h", "/elsewhere/other.h"});
  }
  return A;
}

} // namespace bpfhunt
