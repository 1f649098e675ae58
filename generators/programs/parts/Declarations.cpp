// Types and variables. They are chosen before the code that uses them, and
// those that it leaves unused are pruned.

#include "generators/choices/Limits.h"
#include "generators/programs/parts/Parts.h"

#include "llvm/ADT/STLExtras.h"

namespace bpfhunt {

constexpr unsigned MaxArrayLength = 8;
/// Leaves the rest of BPF's 512 bytes for spills.
constexpr uint64_t MaxFrameOfAggregates = 160;
constexpr unsigned PointerExtent = 4;

const Type *chooseInteger(Author &A) {
  unsigned Narrow = A.Features.weight("narrow-types", 2);
  size_t Index =
      A.Source.weighted({4, 4, 4, 5, Narrow, Narrow, Narrow, Narrow});
  constexpr unsigned Widths[] = {32, 64, 32, 64, 16, 8, 16, 8};
  if (Widths[Index] < 32)
    A.Features.use("narrow-types");
  return A.Types.integer(Widths[Index], /*Signed=*/Index % 4 < 2);
}

static const Type *chooseScalar(Author &A) {
  const Type *T = chooseInteger(A);
  bool Wide = A.Source.chance(A.Features.weight("int128", 30));
  if (A.Source.chance(A.Features.weight("bool", 15)))
    return A.Types.boolType();
  return Wide ? A.Types.integer(128, T->isSigned()) : T;
}

const Type *chooseRecord(Author &A, uint64_t MaxSize, const Type *Otherwise) {
  size_t Index = A.Source.below(std::max<size_t>(A.Records.size(), 1));
  return !A.Records.empty() && A.Records[Index]->size() <= MaxSize
             ? A.Records[Index]
             : Otherwise;
}

static const Type *chooseArrayOf(Author &A, const Type *Element) {
  return A.Types.arrayOf(Element, A.Source.between(1, MaxArrayLength));
}

static Member chooseMember(Author &A) {
  enum { Plain, Bitfield, Array, Record, Gap };
  Member M{"", chooseInteger(A)};
  switch (A.Source.weighted({10, A.Features.weight("bitfields", 15),
                             A.Features.weight("arrays", 3), 2,
                             A.Features.weight("large-offsets", 4)})) {
  case Bitfield:
    M.Bits = A.Source.between(1, M.Ty->width());
    break;
  case Array:
    M.Ty = chooseArrayOf(A, M.Ty);
    break;
  case Record:
    M.Ty = chooseRecord(A, MaxSmallObject, M.Ty);
    break;
  case Gap:
    M.Ty = A.Types.arrayOf(
        A.Types.integer(8, false),
        nearLimit(A.Source, {OffsetBits, OffsetBits, ShortBits}, /*Slack=*/32));
    break;
  }
  return M;
}

/// The members of a union all fill it, so that none has bytes without a value.
static Member chooseUnionMember(Author &A) {
  const Type *T = chooseInteger(A);
  return {"", T->size() == 8 ? T : A.Types.arrayOf(T, 8 / T->size())};
}

static void declareRecord(Author &A) {
  bool Union = A.Source.chance(A.Features.weight("byte-order", 35));
  Attributes Attrs;
  Attrs.Packed = A.Source.chance(A.Features.weight("packed", 60)) && !Union;
  if (A.Source.chance(A.Features.weight("aligned-structs", 50)))
    Attrs.Aligned = A.Source.pick({8, 16, 32});
  Attrs.AccessIndex = A.Source.chance(A.Features.weight("access-index", 70));
  std::vector<Member> Members;
  A.Source.repeat("member", 1, 4, 8, [&] {
    Members.push_back(Union ? chooseUnionMember(A) : chooseMember(A));
    Members.back().Name = "m" + std::to_string(Members.size() - 1);
  });
  A.Records.push_back(A.Types.record(Union ? TypeKind::Union : TypeKind::Struct,
                                     A.Types.freshName(Union ? "u" : "s"),
                                     std::move(Members), Attrs));
}

static const Type *chooseVariableType(Author &A, uint64_t MaxSize) {
  enum { Scalar, Array, Record, Matrix, Pointer, Pointers };
  const Type *Simple = chooseScalar(A);
  // Bytes are copied into aggregates, which a _Bool could not hold.
  const Type *Element = Simple->is(TypeKind::Bool) ? A.Types.intType() : Simple;
  const Type *T = Simple;
  switch (A.Source.weighted(
      {10, A.Features.weight("arrays", 4), A.Records.empty() ? 0u : 7,
       A.Features.weight("arrays", 1), A.Features.weight("pointers", 3),
       A.Features.weight("pointers", 2)})) {
  case Array:
    T = chooseArrayOf(A, Element);
    break;
  case Record:
    T = chooseRecord(A, MaxSize, Element);
    break;
  case Matrix:
    T = A.Types.arrayOf(
        chooseRecord(A, MaxSmallObject, chooseArrayOf(A, Element)), 2);
    break;
  case Pointer:
    return A.Types.pointerTo(chooseRecord(A, MaxSmallObject, Element));
  case Pointers:
    return chooseArrayOf(A, A.Types.pointerTo(Element));
  }
  return T->size() <= MaxSize ? T : Simple;
}

static Expr *writeInitializer(Author &A, const Type *T, bool Static) {
  if (T->isIntegral())
    return Static ? writeConstant(A, T) : writeExpression(A, 1);
  if (T->is(TypeKind::Pointer))
    return writeAddress(A, T->element(), Static);

  unsigned Count = T->is(TypeKind::Union) ? 1
                   : T->isRecord()        ? T->members().size()
                                          : *T->Plain->Count;
  Count = std::min(Count, MaxArrayLength);
  // No pointer may be left null.
  bool Pointers = !T->isRecord() && T->element()->is(TypeKind::Pointer);
  // Clang copies a list of constants from a hidden global.
  bool Constants = Static || !A.Source.chance(30);
  std::vector<Expr *> Elements;
  A.Source.repeat("element", Pointers ? Count : 0, 3 * Count, Count, [&] {
    const Type *Part =
        T->isRecord() ? T->members()[Elements.size()].Ty : T->element();
    Elements.push_back(writeInitializer(A, Part, Constants));
  });
  return A.B.list(T, std::move(Elements));
}

static bool isZero(const Expr *Initial) {
  return Initial->Kind == ExprKind::List
             ? Initial->Operands.empty()
             : Initial->Kind == ExprKind::Constant && Initial->Value == 0;
}

static const Type *qualify(Author &A, const Type *T, TypeKind Qualifier) {
  if (T->is(TypeKind::Array))
    return A.Types.arrayOf(qualify(A, T->element(), Qualifier), T->Count);
  return A.Types.derive(Qualifier, T);
}

/// Makes \p V weak, renames it, or adds an alias by which it is then known.
static void changeSymbol(Author &A, Variable &V) {
  enum { Weak, Renamed, Aliased };
  switch (A.Source.below(3)) {
  case Weak:
    V.Link = Linkage::Weak;
    break;
  case Renamed:
    V.Label = A.Types.freshName("label");
    break;
  default:
    A.Code.Globals.emplace_back(A.Code.add(Variable("", V.Ty)))->AliasOf = &V;
  }
}

static void declareGlobal(Author &A) {
  Variable V{"", chooseVariableType(A, UINT32_MAX)};
  Expr *Initial = writeInitializer(A, V.Ty, /*Static=*/true);
  bool Const = A.Source.chance(A.Features.weight("const-globals", 35));
  bool Volatile = A.Source.chance(A.Features.weight("volatile", 35));
  bool Arena = A.Source.chance(A.Features.weight("arena", 25));
  bool Static = A.Source.chance(A.Features.weight("static-globals", 50));
  bool Placed = A.Features.chance("data-sections", 40);
  if (Const || !isZero(Initial))
    V.Initial =
        Initial->Kind == ExprKind::List ? Initial : A.B.convert(Initial, V.Ty);
  if (Arena && !V.Ty->innermost()->is(TypeKind::Pointer) && !Const && !Placed)
    V.Ty = qualify(A, V.Ty, TypeKind::Arena);
  if (Volatile)
    V.Ty = qualify(A, V.Ty, TypeKind::Volatile);
  if (Const)
    V.Ty = qualify(A, V.Ty, TypeKind::Const);
  if (Static)
    V.Link = Linkage::Static;
  if (Placed)
    V.Section = Const ? ".rodata.more" : ".data.more";
  A.Code.Globals.push_back(A.Code.add(std::move(V)));
  if (A.Features.chance("symbol-linkages", Arena ? 0 : 60))
    changeSymbol(A, *A.Code.Globals.back());
  A.Globals.push_back(A.Code.Globals.back());
  A.Now.Scope = A.Globals;
}

void declareRecordsAndGlobals(Author &A) {
  A.Source.repeat("record", 0, A.Features.weight("structs", 2),
                  A.Features.weight("structs", 4), [&] { declareRecord(A); });
  A.Source.repeat("global", 0, A.Features.weight("globals", 3),
                  A.Features.weight("globals", 8), [&] { declareGlobal(A); });
}

static Variable chooseParameter(Author &A) {
  Variable V{"", chooseInteger(A), Variable::Storage::Parameter};
  bool Bool = A.Source.chance(A.Features.weight("bool", 10));
  bool Arena = A.Source.chance(A.Features.weight("arena", 40));
  bool Pointer = A.Source.chance(A.Features.weight("pointer-parameters", 35));
  if (!Pointer && !Arena) {
    V.Ty = Bool ? A.Types.boolType() : V.Ty;
    return V;
  }
  const Type *Element =
      A.Source.chance(50) ? chooseRecord(A, MaxSmallObject, V.Ty) : V.Ty;
  if (A.Compile.BigEndian && !A.Features.on("byte-order"))
    Element = A.Types.integer(8, false);
  if (A.Source.chance(Element->isRecord() ? 0 : 50))
    V.Extent = PointerExtent;
  if (A.Source.chance(A.Features.weight("volatile", 20)))
    Element = A.Types.derive(TypeKind::Volatile, Element);
  V.Ty = A.Types.pointerTo(Arena ? A.Types.derive(TypeKind::Arena, Element)
                                 : Element);
  return V;
}

Variable *addLocal(Author &A, const Type *T, Expr *Initial) {
  if (Initial && Initial->Kind != ExprKind::List)
    Initial = A.B.convert(Initial, T);
  return A.Now.F->Locals.emplace_back(
      A.Code.add(Variable{"", T, Variable::Storage::Local, Initial}));
}

static void declareLocal(Author &A, bool Crowded) {
  uint64_t Room =
      MaxFrameOfAggregates - std::min(MaxFrameOfAggregates, A.Now.FrameBytes);
  const Type *T = chooseVariableType(A, std::min(Room, MaxSmallObject));
  A.Now.FrameBytes += T->size();
  Variable *V = addLocal(A, T, writeInitializer(A, T, /*Static=*/false));
  // An input on which it is read too early is dropped from the case.
  if (A.Features.chance("uninitialized", T->isIntegral() ? 40 : 0))
    V->Initial = nullptr;
  if (A.Source.chance(A.Features.weight("volatile", 15)))
    V->Ty = qualify(A, T, TypeKind::Volatile);
  A.Now.Scope.insert(A.Now.Scope.end() - A.Globals.size(), V);
  if (T->isIntegral())
    observe(A, A.B.variable(V), Crowded ? 95 : 10);
}

void declareParametersAndLocals(Author &A) {
  std::vector<Variable *> &Parameters = A.Now.F->Parameters;
  // Those that go unused are pruned, so two cost nothing.
  A.Source.repeat(
      "parameter", 2, 3, RegisterArguments - Parameters.size(),
      [&] { Parameters.push_back(A.Code.add(chooseParameter(A))); });
  if (A.Features.take("stack-arguments"))
    A.Source.repeat(
        "parameter", 1, 4, MaxArguments - RegisterArguments - 2,
        [&] { Parameters.push_back(A.Code.add(chooseParameter(A))); });
  // An unused one would be pruned.
  for (Variable *V :
       ArrayRef(Parameters)
           .take_front(Parameters.size() > RegisterArguments ? MaxArguments
                                                             : 0))
    if (V->Ty->isIntegral())
      observe(A, A.B.variable(V));
  // A record or an __int128 takes up to two of the five registers.
  bool HasRoom = (Parameters.size() <= 3 || A.Features.on("stack-arguments")) &&
                 A.Features.on("local-calls");
  if (A.Features.chance("wide-arguments", HasRoom ? 50 : 0)) {
    const Type *T = chooseRecord(A, 16, A.Types.integer(128, true));
    Variable *Wide = A.Code.add(Variable{"", T, Variable::Storage::Parameter});
    Parameters.insert(Parameters.begin() +
                          A.Source.between(bool(A.Now.Root), Parameters.size()),
                      Wide);
    observe(A, A.B.variable(Wide));
  }
  llvm::copy_if(Parameters, std::back_inserter(A.Now.Scope),
                [](const Variable *V) { return V->Extent; });
  llvm::append_range(A.Now.Scope, A.Globals);
  bool Crowded = A.Features.chance("register-pressure", 70);
  A.Source.repeat("local", 0, Crowded ? 14 : 2, 16,
                  [&] { declareLocal(A, Crowded); });
}

Variable *spareGlobal(Author &A, const Type *T) {
  Variable *&V = A.Spares[T];
  if (V)
    return V;
  V = A.Code.Globals.emplace_back(A.Code.add(Variable{"", T}));
  // Not zero, which a lost load or a wrong old value might give too.
  if (T->isIntegral())
    V->Initial = A.B.convert(A.B.literal(5), T);
  else if (T->is(TypeKind::Array) && T->element()->isIntegral() &&
           *T->Count > 1)
    V->Initial = A.B.list(T, {A.B.literal(5), A.B.literal(7)});
  return V;
}

} // namespace bpfhunt
