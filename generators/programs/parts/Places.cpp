// Places: a variable in scope, then members, elements and pointees, down to
// something of the type that is needed.

#include "generators/choices/Limits.h"
#include "generators/programs/accesses/Accesses.h"

#include "llvm/ADT/STLExtras.h"

namespace bpfhunt {

constexpr unsigned VariableIndexPercent = 45;
constexpr uint64_t LargeOffset = 32767;

static bool reaches(const Type *T, const Needs &For, bool Global);

static bool reaches(const Type *Record, const Member &M, const Needs &For) {
  bool Unaligned =
      M.Bits || Record->Plain->Attrs.Packed || Record->is(TypeKind::Union);
  return !(Unaligned && (For.Aligned || For.Addressable)) &&
         reaches(M.Ty, For, /*Global=*/false);
}

/// Whether an object of type \p T is, holds or points to a suitable place.
static bool reaches(const Type *T, const Needs &For, bool Global) {
  bool Const = hasQualifier(T, TypeKind::Const);
  if ((For.Writable && Const) || (For.Addressable && T->isSugar()))
    return false;
  if (For.accepts(T))
    return true;
  if (T->isRecord())
    return llvm::any_of(T->members(),
                        [&](const Member &M) { return reaches(T, M, For); });
  // A callee may point a global elsewhere.
  if (T->is(TypeKind::Pointer) && (For.Static || (For.Fixed && Global)))
    return false;
  return !T->isIntegral() && reaches(T->element(), For, Global);
}

/// The first suitable index from a chosen one on, so that a choice keeps its
/// meaning whatever the needs are.
static std::optional<size_t> chooseSuitable(Author &A, size_t Count,
                                            function_ref<bool(size_t)> Suits) {
  size_t First = A.Source.below(std::max<size_t>(Count, 1));
  for (size_t I = 0; I < Count; ++I)
    if (Suits((First + I) % Count))
      return (First + I) % Count;
  return std::nullopt;
}

static Expr *writeIndex(Author &A, uint64_t Count, const Needs &For) {
  bool MayVary = !For.Fixed && !For.Static && Count > 1;
  if (!A.Features.chance("variable-index", MayVary ? VariableIndexPercent : 0))
    return A.B.literal(A.Source.below(Count));
  if (A.Source.chance(A.Now.Counters.empty() ? 0 : 60))
    return A.B.variable(A.Now.Counters.back());
  return atMost64Bits(A, writePlace(A, {.Fixed = true}));
}

static Expr *writeMember(Author &A, Expr *Record, const Needs &For) {
  const Type *T = Record->Ty;
  size_t Number = *chooseSuitable(A, T->members().size(), [&](size_t I) {
    return reaches(T, T->members()[I], For);
  });
  const Member &M = T->members()[Number];
  A.Features.use(T->is(TypeKind::Union) ? "byte-order" : "structs");
  if (M.Bits)
    A.Features.use("bitfields");
  if (T->Plain->Attrs.Packed)
    A.Features.use("packed");
  if (T->Plain->Attrs.Aligned)
    A.Features.use("aligned-structs");
  if (T->Plain->Attrs.AccessIndex)
    A.Features.use("access-index");
  if (M.BitOffset / 8 >= LargeOffset)
    A.Features.use("large-offsets");
  return A.B.member(Record, Number);
}

static Expr *writePointee(Author &A, Expr *Pointer, const Needs &For) {
  unsigned Extent = Pointer->Var ? Pointer->Var->Extent : 1;
  bool Given =
      Pointer->Var && Pointer->Var->Kind == Variable::Storage::Parameter;
  A.Features.use(Given ? "pointer-parameters" : "pointers");
  const Type *Element = Pointer->Ty->element();
  if (hasQualifier(Element, TypeKind::Arena) && A.Source.chance(20)) {
    Pointer = A.B.cast(Pointer, A.Types.pointerTo(Element->Plain));
    if (A.Source.chance(35))
      Pointer = A.B.cast(Pointer, A.Types.pointerTo(Element));
  }
  if (Extent == 1)
    return A.B.deref(Pointer);
  auto WriteElement = [&] {
    return A.B.index(A.B.clone(Pointer), writeIndex(A, Extent, For), Extent);
  };
  Expr *Place = WriteElement();
  if (!A.Features.chance("selected-places", For.Fixed ? 0 : 30))
    return Place;
  Expr *Condition = writePlace(A, {.Fixed = true});
  return A.B.deref(A.B.conditional(Condition, A.B.addressOf(Place),
                                   A.B.addressOf(WriteElement())));
}

static void noteFeaturesOf(Author &A, const Type *T) {
  if (hasQualifier(T, TypeKind::Const))
    A.Features.use("const-globals");
  if (hasQualifier(T, TypeKind::Volatile))
    A.Features.use("volatile");
  if (hasQualifier(T, TypeKind::Arena))
    A.Features.use("arena");
  if (T->is(TypeKind::Array))
    A.Features.use("arrays");
  if (T->is(TypeKind::Bool))
    A.Features.use("bool");
  if (T->isIntegral() && T->size() > 8)
    A.Features.use("int128");
}

static Variable *chooseVariable(Author &A, const Needs &For) {
  ArrayRef<Variable *> Scope = A.Now.Scope;
  std::optional<size_t> Index = chooseSuitable(A, Scope.size(), [&](size_t I) {
    Variable *V = Scope[I];
    if (For.Static && V->isAutomatic())
      return false;
    if (llvm::is_contained(A.Now.Counters, V))
      return !For.Writable && !For.Addressable && For.accepts(V->Ty);
    // A parameter that is pointed elsewhere would lose its extent.
    if (V->Extent > 1 && For.accepts(V->Ty))
      return false;
    return reaches(V->Ty, For, !V->isAutomatic());
  });
  if (!Index)
    return spareGlobal(A, For.Fallback ? For.Fallback : A.Types.intType());
  Variable *V = Scope[*Index];
  if (!V->isAutomatic())
    A.Features.use("globals");
  if (V->isStatic())
    A.Features.use("static-globals");
  return V;
}

/// \p Place at an offset from a register that an instruction just can or cannot
/// hold. That takes no large object, so it costs no more than any other access.
static Expr *atFarOffset(Author &A, Expr *Place) {
  uint64_t Bias = nearLimit(
      A.Source,
      {OffsetBits, OffsetBits, OffsetBits, ShortBits, ImmediateBits, WordBits},
      /*Slack=*/32);
  Expr *Address = A.B.addressOf(Place);
  return A.B.deref(
      A.Code.add(Expr{.Kind = ExprKind::Biased,
                      .Ty = Address->Ty,
                      .Operands = {Address},
                      .Value = A.Source.chance(40) ? -Word(Bias) : Bias}));
}

Expr *writePlace(Author &A, const Needs &For) {
  Choices::Scope Whole(A.Source, "place");
  if (Expr *Accessed = writeAccessedPlace(A, For))
    return Accessed;
  Expr *Place = A.B.variable(chooseVariable(A, For));
  bool MayBeFar = !For.Static && !Place->Ty->has(TypeKind::Arena) &&
                  !Place->Ty->is(TypeKind::Pointer) &&
                  A.Now.outlivesLoops(Place);
  if (A.Features.chance("far-offsets", MayBeFar ? 20 : 0))
    Place = atFarOffset(A, Place);
  for (;;) {
    const Type *T = Place->Ty;
    noteFeaturesOf(A, T);
    if (For.accepts(T))
      return Place;
    if (T->isRecord())
      Place = writeMember(A, Place, For);
    else if (T->is(TypeKind::Array))
      Place = A.B.index(Place, writeIndex(A, *T->Plain->Count, For));
    else
      Place = writePointee(A, Place, For);
  }
}

Expr *writeAddress(Author &A, const Type *T, bool Static) {
  auto Same = [&](const Type *Other) { return Other == T; };
  return A.B.addressOf(writePlace(
      A,
      {.Accepts = Same, .Fallback = T, .Addressable = true, .Static = Static}));
}

Expr *writeRecord(Author &A, const Type *T, Needs For) {
  auto Same = [&](const Type *Other) { return Other->Plain == T; };
  For.Accepts = Same;
  For.Fallback = T;
  return writePlace(A, For);
}

Expr *integerIn(Author &A, Expr *Place) {
  while (!Place->Ty->isIntegral()) {
    const Type *T = Place->Ty;
    if (T->isRecord())
      Place = A.B.member(Place, A.Source.below(T->members().size()));
    else if (T->is(TypeKind::Array))
      Place = A.B.index(Place, A.B.literal(A.Source.below(*T->Plain->Count)));
    else
      Place = A.B.deref(Place);
  }
  return Place;
}

Variable *rootOf(const Expr *Place) {
  while (!Place->Var)
    Place = Place->Operands[0];
  return Place->Var;
}

void observe(Author &A, Expr *Place, unsigned Percent) {
  if (!A.Source.chance(Percent))
    return;
  Place = A.B.clone(Place);
  // Counters are out of scope by the end of the function.
  forEachExpr(Place, [&](Expr &E) {
    if (llvm::is_contained(A.Now.Counters, E.Var))
      E = *A.B.cast(A.B.literal(0), E.Ty);
  });
  Place = integerIn(A, Place);
  auto SameVariable = [&](Expr *E) { return E->Var && E->Var == Place->Var; };
  if (llvm::none_of(A.Now.Observed, SameVariable))
    A.Now.Observed.push_back(Place);
}

} // namespace bpfhunt
