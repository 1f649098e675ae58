// The objects from which accesses start, and the maps that share their types.

#include "generators/programs/accesses/Accesses.h"

namespace bpfhunt {

constexpr unsigned MaxRootDimensions = 3;
constexpr unsigned MaxMaps = 3;
constexpr uint64_t MaxGlobalRoot = 1 << 17;
/// What a CALL line carries at most.
constexpr size_t RootBytes = 512;

void declareTypesAndMaps(Author &A) {
  TypePolicy Policy = {.Nesting = 2};
  if (A.Features.on("core-accesses") && A.Rules.ForFlags.ForClang) {
    Policy.AccessIndexPercent = A.Features.take("builtin-only")       ? 0
                                : A.Features.take("unmarked-records") ? 60
                                                                      : 100;
    A.Code.UsesAccessPragma = A.Features.take("access-pragma");
  }
  MapBuilder Maps(
      A.TypeBuilders.emplace_back(A.Source, A.Features, A.Types, Policy),
      A.Code);
  bool Wanted = A.Features.take("map-definitions");
  A.Source.repeat("declaration", Wanted, 2, Wanted ? MaxMaps : 0,
                  [&] { A.Maps.push_back(Maps.add()); });
}

static const Type *chooseRoot(TypeBuilder &Build) {
  Choices::Scope Whole(Build.Source, "root");
  Swarm &Features = Build.Features;
  const Type *T = Features.chance("typedefs", 35)
                      ? Build.typedefOf(Build.record())
                      : Build.record({.Spellable = true});
  for (unsigned Dimension = 0; Dimension < MaxRootDimensions; ++Dimension) {
    if (Features.chance("qualifiers", 10))
      T = Build.qualified(T);
    if (!Features.chance("row-pointers", 65))
      break;
    T = Build.arrayOf(T);
    if (Features.chance("typedefs", 20))
      T = Build.typedefOf(T);
  }
  return T;
}

static Variable *addHandle(Author &A, const Type *Pointee) {
  Variable *Handle = A.Now.F->Parameters.emplace_back(A.Code.add(
      Variable("", A.Types.pointerTo(Pointee), Variable::Storage::Parameter)));
  Handle->Extent = 0;
  return Handle;
}

/// The function defines the root's type itself, and takes a `void *`. Its types
/// are named afresh, so they are namesakes of others. Their members are not.
static void declareLocalRoot(Author &A) {
  TypePolicy Policy = A.TypeBuilders.front().policy();
  Policy.MemberPrefix = A.Now.F->Name + "m";
  TypeTable &Types = A.Code.addTypes();
  A.Now.F->Types = &Types;
  A.Now.Build =
      &A.TypeBuilders.emplace_back(A.Source, A.Features, Types, Policy);
  Expr *Handle = A.B.variable(addHandle(A, A.Types.voidType()));
  A.Now.Root = A.B.variable(
      addLocal(A, A.Types.pointerTo(chooseRoot(*A.Now.Build)), Handle));
}

void declareRoot(Author &A) {
  if (!A.Features.on("core-accesses"))
    return;
  if (A.Features.chance("local-roots", 80))
    return declareLocalRoot(A);
  A.Now.Build = &A.TypeBuilders.front();
  // Functions that share a root share relocations. On another system, memory
  // that one function passes to another has to mean the same to both.
  bool Shares = A.Features.chance("shared-types", 50) ||
                (A.Features.on("relocation") && A.Features.on("local-calls"));
  if (!Shares || !A.LastRoot)
    A.LastRoot = chooseRoot(*A.Now.Build);
  A.Now.Root = A.B.variable(addHandle(A, A.LastRoot));
  if (A.Features.chance("global-roots",
                        A.LastRoot->size() <= MaxGlobalRoot ? 70 : 0))
    A.Now.Root = A.B.addressOf(A.B.variable(
        A.Code.Globals.emplace_back(A.Code.add(Variable("", A.LastRoot)))));
}

Argument writeRootArgument(Author &A) {
  // Bytes differ from their neighbours, and half of them are negative. A mask
  // makes small numbers of them, which indices and _Bools need.
  uint64_t First = 0x81 + A.Source.below(256);
  unsigned Mask = A.Source.pick({0xff, 0xff, 0x01, 0x83});
  Argument Given = {.Kind = Argument::Form::Bytes};
  for (size_t I = 0; I < RootBytes; ++I)
    Given.Memory += char((First + 37 * I + I / 256) & Mask);
  return Given;
}

Function &writeCallerOf(Author &A, Function &Inner) {
  Function &Outer = *A.Code.add(Function(A.Types.freshName("f"), Inner.Result));
  Outer.Section = std::exchange(Inner.Section, "");
  Inner.Link = Linkage::Static;
  Inner.Attributes = {A.Source.pick({"always_inline", "noinline"})};
  if (A.Features.chance("no-debug", 50))
    Outer.Attributes = {"nodebug"};
  std::vector<Expr *> Arguments;
  for (const Variable *V : Inner.Parameters)
    Arguments.push_back(
        A.B.variable(Outer.Parameters.emplace_back(A.Code.add(*V))));
  Outer.Body = {A.B.statement(
      Inner.Result->is(TypeKind::Void) ? StmtKind::Do : StmtKind::Return,
      A.B.call(&Inner, std::move(Arguments)))};
  return Outer;
}

} // namespace bpfhunt
