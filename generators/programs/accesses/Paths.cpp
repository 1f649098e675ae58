// Ways from a function's root to an object: members, elements, casts and
// pointers that are followed.

#include "generators/choices/Limits.h"
#include "generators/programs/accesses/Accesses.h"

#include "llvm/Support/SaveAndRestore.h"

namespace bpfhunt {

/// Casts, kept addresses and followed pointers in one path.
constexpr unsigned MaxDetours = 3;
constexpr uint64_t MaxOpenIndex = 3;
constexpr uint64_t MaxShortArray = 16;
constexpr unsigned StopPercent = 30;

/// LLVM relocates a bitfield only if it lies within one aligned unit, of at
/// most 8 bytes.
static bool liesInUnit(const Type &Record, const Member &M) {
  uint64_t UnitBits = Record.Plain->Attrs.Packed ? 8 : 64;
  return M.BitOffset % UnitBits + *M.Bits <= UnitBits;
}

/// Whether a path for \p Use can end at this member or at one inside it.
static bool isReachable(const Type &Record, const Member &M, PathUse Use) {
  if (M.Bits)
    return !M.Name.empty() && Use != PathUse::Address && liesInUnit(Record, M);
  return !M.Name.empty() ||
         llvm::any_of(M.Ty->members(), [&](const Member &Inner) {
           return isReachable(*M.Ty, Inner, Use);
         });
}

namespace {

class PathWalker {
public:
  PathWalker(Author &A, PathUse Use, bool Fixed)
      : A(A), B(A.B), Source(A.Source), Features(A.Features), Use(Use),
        Fixed(Fixed), OnGlobal(A.Now.Root->Kind == ExprKind::AddressOf) {}

  Expr *walk();

private:
  void moveTo(Expr *Place);
  Expr *subscript(uint64_t Index);
  uint64_t farIndex(const Type *Element);
  void through(Expr *Pointer, bool MayIndex);
  bool intoArray();
  bool intoRecord();
  bool detour();
  bool isPart() const {
    return Here->Kind == ExprKind::Member || Here->Kind == ExprKind::Index;
  }
  bool fits() const;

  Author &A;
  Builder &B;
  Choices &Source;
  Swarm &Features;
  PathUse Use;
  bool Fixed;
  bool OnGlobal;
  Expr *Here = nullptr;
  bool Constant = false;
  /// Nothing follows this object, so an empty array at its end has elements.
  bool Trailing = false;
  unsigned Steps = 0;
  unsigned Detours = 0;
};

} // namespace

void PathWalker::moveTo(Expr *Place) {
  Here = Place;
  Here->IsAccess = isPart();
  Constant |= Here->Ty->has(TypeKind::Const);
  ++Steps;
}

/// \p Index, or a variable one that is no larger.
Expr *PathWalker::subscript(uint64_t Index) {
  // The intrinsic takes an i32.
  if (!A.Rules.ForFlags.ForClang)
    Index = std::min<uint64_t>(Index, INT32_MAX);
  if (!Features.chance("variable-indexing",
                       Use == PathUse::Query || Fixed ? 0 : 30))
    return B.literal(Index);
  llvm::SaveAndRestore Inside(A.Now.InAccess, true);
  Expr *Any = atMost64Bits(A, writePlace(A, {.Fixed = true}));
  return B.binary(Op::And, Any, B.literal(Index));
}

uint64_t PathWalker::farIndex(const Type *Element) {
  uint64_t Bytes = nearLimit(
      Source, {OffsetBits, ShortBits, ImmediateBits, WordBits}, /*Slack=*/32);
  return Bytes / std::max<uint64_t>(Element->size(), 1);
}

void PathWalker::through(Expr *Pointer, bool MayIndex) {
  Trailing = MayIndex;
  if (!Features.chance("pointer-indexing", MayIndex ? 50 : 0))
    return moveTo(B.deref(Pointer));
  uint64_t Index = Features.chance("far-indexing", 50)
                       ? farIndex(Pointer->Ty->element())
                       : Source.between(0, MaxOpenIndex);
  moveTo(B.index(Pointer, subscript(Index)));
}

bool PathWalker::intoArray() {
  uint64_t Count = Here->Ty->Plain->Count.value_or(0);
  if (Count == 0 && !(Trailing && Here->Kind == ExprKind::Member))
    return false;
  Trailing = false;
  // The last elements of a large array lie on the limit that its size does.
  if (Source.chance(Count > MaxShortArray ? 60 : 0)) {
    moveTo(B.index(Here, subscript(Count - 1 - Source.below(MaxOpenIndex))));
    return true;
  }
  moveTo(
      B.index(Here, subscript(Source.below(Count ? Count : MaxOpenIndex + 1))));
  return true;
}

bool PathWalker::intoRecord() {
  ArrayRef<Member> Members = Here->Ty->members();
  SmallVector<uint64_t> Reachable;
  for (auto [Index, M] : llvm::enumerate(Members))
    if (isReachable(*Here->Ty, M, Use))
      Reachable.push_back(Index);
  if (Reachable.empty())
    return false;
  uint64_t Index = Source.pick(Reachable);
  Trailing &= Index + 1 == Members.size();
  moveTo(B.member(Here, Index));
  return true;
}

/// Leaves the chain of members and elements for another pointer.
bool PathWalker::detour() {
  const Type *T = Here->Ty;
  bool Possible = Detours < MaxDetours && !Here->bits();
  auto LeadsOn = [&](const Type *Pointee) {
    return Pointee->isComplete() && !Pointee->has(TypeKind::Atomic) &&
           (Use != PathUse::Query || Pointee->innermost()->isRecord());
  };
  bool AtPointer =
      Possible && T->is(TypeKind::Pointer) && !T->has(TypeKind::Atomic);
  bool Follows = AtPointer && !Fixed && LeadsOn(T->element());
  bool AtVoid =
      AtPointer && T->element()->is(TypeKind::Void) && Use == PathUse::Address;
  bool Inside = Possible && Steps > 1;
  if (Features.chance("pointer-chasing", Follows ? 80 : 0)) {
    Constant = false;
    through(Here, /*MayIndex=*/true);
  } else if (Features.chance("void-indexing", AtVoid ? 80 : 0)) {
    moveTo(B.index(Here, B.literal(Source.between(0, MaxOpenIndex))));
    Detours = MaxDetours;
  } else if (Features.chance("mid-chain-casts", Inside ? 30 : 0)) {
    const Type *View = Source.chance(30)
                           ? A.Now.Root->Ty->element()
                           : A.Now.Build->record({.Spellable = true});
    Expr *Address = T->is(TypeKind::Array) ? Here : B.addressOf(Here);
    through(B.cast(Address, A.Types.pointerTo(View)), /*MayIndex=*/!OnGlobal);
  } else if (Features.chance("kept-addresses", Inside && LeadsOn(T) ? 40 : 0)) {
    through(B.wrapper("({ __auto_type q = $0; q; })", B.addressOf(Here)),
            /*MayIndex=*/false);
  } else {
    return false;
  }
  ++Detours;
  return true;
}

bool PathWalker::fits() const {
  switch (Use) {
  case PathUse::Load:
    return Here->Ty->isSimpleScalar();
  case PathUse::Store:
    return Here->Ty->isSimpleScalar() && !Constant;
  case PathUse::Address:
    return !Here->bits();
  case PathUse::Query:
    return isPart();
  }
  llvm_unreachable("every use is handled");
}

Expr *PathWalker::walk() {
  through(B.clone(A.Now.Root), /*MayIndex=*/!OnGlobal);
  while (true) {
    Choices::Scope Each(Source, "step");
    // An anonymous member has no expression of its own.
    if (Here->Kind == ExprKind::Member && Here->member().Name.empty()) {
      intoRecord();
      continue;
    }
    if (detour())
      continue;
    if (Source.chance(fits() && isPart() ? StopPercent : 0))
      break;
    const Type *T = Here->Ty;
    bool Moved =
        T->is(TypeKind::Array)
            ? intoArray()
            : T->isRecord() && !T->has(TypeKind::Atomic) && intoRecord();
    if (!Moved)
      break;
  }
  return fits() ? Here : nullptr;
}

/// The attribute reaches a subscript only if it follows a member at once, or a
/// pointer to a record.
static bool attributeReaches(const Expr *Place) {
  for (; !Place->Operands.empty(); Place = Place->Operands[0]) {
    const Expr *Before = Place->Operands[0];
    if (Place->Kind == ExprKind::Index && Before->Kind != ExprKind::Member &&
        !(Before->Var && Place->Ty->isRecord()))
      return false;
  }
  return true;
}

Access writePath(Author &A, PathUse Use, bool Fixed) {
  Choices::Scope Whole(A.Source, "path");
  bool Reusable = Use == PathUse::Load && !Fixed && !A.Now.Loadable.empty();
  if (A.Features.chance("reused-accesses", Reusable ? 50 : 0)) {
    auto [Place, InBuiltin] = A.Source.pick(A.Now.Loadable);
    return {A.B.clone(Place), InBuiltin};
  }
  Expr *Place = PathWalker(A, Use, Fixed).walk();
  if (!Place)
    return {};
  bool InBuiltin = A.Features.chance("access-builtin", 50) ||
                   !A.Now.Build->policy().AccessIndexPercent ||
                   (A.Features.on("relocation") && !attributeReaches(Place));
  if ((Use == PathUse::Load || Use == PathUse::Store) &&
      A.Now.outlivesLoops(Place))
    A.Now.Loadable.emplace_back(Place, InBuiltin);
  return {Place, InBuiltin};
}

static bool isAligned(const Expr *Place) {
  for (const Expr *Step = Place; !Step->Operands.empty();
       Step = Step->Operands[0])
    if (Step->Kind == ExprKind::Member &&
        Step->Operands[0]->Ty->Plain->Attrs.Packed)
      return false;
  return !Place->bits();
}

Expr *writeAccessedPlace(Author &A, const Needs &For) {
  if (!A.Now.Root || A.Now.InAccess || For.Static)
    return nullptr;
  // Most places that are only read come from writeAccessValue().
  bool Written = For.Writable || For.Addressable;
  unsigned Percent = !Written && !For.Aligned  ? 5
                     : A.Rules.IsAboutAccesses ? 60
                                               : 25;
  if (!A.Features.chance("accessed-places", Percent))
    return nullptr;
  A.Features.use("core-accesses");
  Access Found =
      writePath(A, Written ? PathUse::Store : PathUse::Load, For.Fixed);
  const Type *T = Found.Place ? Found.Place->Ty : nullptr;
  if (!T || !T->is(TypeKind::Integer) || T->size() > 8 || !For.accepts(T))
    return nullptr;
  // The builtin gives no place, but it can give the address of one.
  if ((For.Aligned || For.Addressable || Found.InBuiltin) &&
      !isAligned(Found.Place))
    return nullptr;
  if (For.Addressable && T->isSugar())
    return nullptr;
  A.Out.PunsTypes |= Written;
  return A.B.deref(Found.address(A.B));
}

} // namespace bpfhunt
