#include "generators/types/builders/PathBuilder.h"

namespace bpfhunt {

/// Casts, kept addresses and followed pointers in one path.
constexpr unsigned MaxDetours = 3;
constexpr uint64_t MaxOpenIndex = 3;
constexpr uint64_t MaxFarIndex = 1 << 20;
constexpr unsigned StopPercent = 30;

ArrayRef<Feature> pathFeatures() {
  static constexpr Feature Table[] = {
      {"pointer-indexing", 45},  {"far-indexing", 6},
      {"variable-indexing", 20}, {"mid-chain-casts", 20},
      {"kept-addresses", 20},    {"pointer-chasing", 20}};
  return Table;
}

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

using Step = AccessPath::Step;

class PathWalker {
public:
  PathWalker(TypeBuilder &Build, const AccessFunction &F, PathUse Use)
      : Build(Build), Source(Build.Source), Features(Build.Features), F(F),
        Use(Use), Here(Build.Types.pointerTo(F.Root)) {}

  std::optional<AccessPath> walk();

private:
  void take(Step::Form Kind, const Type *To, uint64_t Index = 0,
            bool Variable = false);
  void throughPointer(bool MayIndex);
  bool intoArray();
  bool intoRecord();
  bool detour();
  bool fits() const;

  TypeBuilder &Build;
  Choices &Source;
  Swarm &Features;
  const AccessFunction &F;
  PathUse Use;
  AccessPath Path;
  const Type *Here;
  bool Constant = false;
  /// Nothing follows this object, so an empty array at its end has elements.
  bool Trailing = false;
  unsigned Detours = 0;
};

} // namespace

void PathWalker::take(Step::Form Kind, const Type *To, uint64_t Index,
                      bool Variable) {
  Path.Steps.push_back({Kind, Here, To, Index, Variable});
  Here = To;
  Constant |= To->has(TypeKind::Const);
}

void PathWalker::throughPointer(bool MayIndex) {
  Trailing = MayIndex;
  const Type *Pointee = Here->element();
  if (!Features.chance("pointer-indexing", MayIndex ? 50 : 0))
    return take(Step::Form::Dereference, Pointee);
  uint64_t Index = Features.chance("far-indexing", 50)
                       ? Source.magnitude(0, MaxFarIndex)
                       : Source.between(0, MaxOpenIndex);
  take(Step::Form::Subscript, Pointee, Index,
       Features.chance("variable-indexing", Use == PathUse::Query ? 0 : 30));
}

bool PathWalker::intoArray() {
  uint64_t Count = Here->Plain->Count.value_or(0);
  if (Count == 0 && !(Trailing && Path.Steps.back().Kind == Step::Form::Member))
    return false;
  uint64_t Index = Source.below(Count ? Count : MaxOpenIndex + 1);
  bool Variable =
      Features.chance("variable-indexing", Use == PathUse::Query ? 0 : 30);
  Trailing = false;
  take(Step::Form::Subscript, Here->element(), Index, Variable);
  return true;
}

bool PathWalker::intoRecord() {
  SmallVector<uint64_t> Reachable;
  for (auto [Index, M] : llvm::enumerate(Here->members()))
    if (isReachable(*Here, M, Use))
      Reachable.push_back(Index);
  if (Reachable.empty())
    return false;
  uint64_t Index = Source.pick(Reachable);
  Trailing &= Index + 1 == Here->members().size();
  take(Step::Form::Member, Here->members()[Index].Ty, Index);
  return true;
}

/// Leaves the chain of members and elements for another pointer.
bool PathWalker::detour() {
  bool Possible = Detours < MaxDetours && !Path.bits();
  auto LeadsOn = [&](const Type *Pointee) {
    return Pointee->isComplete() && !Pointee->has(TypeKind::Atomic) &&
           (Use != PathUse::Query || Pointee->innermost()->isRecord());
  };
  bool AtPointer =
      Possible && Here->is(TypeKind::Pointer) && !Here->has(TypeKind::Atomic);
  bool Follows = AtPointer && LeadsOn(Here->element());
  bool AtVoid = AtPointer && Here->element()->is(TypeKind::Void) &&
                Use == PathUse::Address;
  bool Inside = Possible && Path.Steps.size() > 1;
  if (Features.chance("pointer-chasing", Follows ? 80 : 0)) {
    Constant = false;
    throughPointer(/*MayIndex=*/true);
  } else if (Features.chance("void-indexing", AtVoid ? 80 : 0)) {
    take(Step::Form::Subscript, Here->element(),
         Source.between(0, MaxOpenIndex));
    Detours = MaxDetours;
  } else if (Features.chance("mid-chain-casts", Inside ? 30 : 0)) {
    const Type *View =
        Source.chance(30) ? F.Root : Build.record({.Spellable = true});
    take(Step::Form::Cast, Build.Types.pointerTo(View));
    throughPointer(/*MayIndex=*/!F.OnGlobal);
  } else if (Features.chance("kept-addresses",
                             Inside && LeadsOn(Here) ? 40 : 0)) {
    take(Step::Form::Keep, Build.Types.pointerTo(Here));
    throughPointer(/*MayIndex=*/false);
  } else {
    return false;
  }
  ++Detours;
  return true;
}

bool PathWalker::fits() const {
  switch (Use) {
  case PathUse::Load:
    return Here->isSimpleScalar();
  case PathUse::Store:
    return Here->isSimpleScalar() && !Constant;
  case PathUse::Address:
    return !Path.bits();
  case PathUse::Query:
    return Path.Steps.back().Kind != Step::Form::Dereference;
  }
  llvm_unreachable("every use is handled");
}

std::optional<AccessPath> PathWalker::walk() {
  throughPointer(/*MayIndex=*/!F.OnGlobal);
  while (true) {
    Choices::Scope Each(Source, "step");
    const Step &Last = Path.Steps.back();
    // An anonymous member has no expression of its own.
    if (Last.Kind == Step::Form::Member && Last.member().Name.empty()) {
      intoRecord();
      continue;
    }
    if (detour())
      continue;
    bool MayStop = fits() && Last.Kind != Step::Form::Dereference;
    if (Source.chance(MayStop ? StopPercent : 0))
      break;
    bool Moved =
        Here->is(TypeKind::Array)
            ? intoArray()
            : Here->isRecord() && !Here->has(TypeKind::Atomic) && intoRecord();
    if (!Moved)
      break;
  }
  if (!fits())
    return std::nullopt;
  return std::move(Path);
}

std::optional<AccessPath> choosePath(TypeBuilder &Build,
                                     const AccessFunction &F, PathUse Use) {
  Choices::Scope Whole(Build.Source, "path");
  return PathWalker(Build, F, Use).walk();
}

} // namespace bpfhunt
