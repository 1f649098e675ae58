#include "generators/types/builders/MovedTypes.h"

namespace bpfhunt {

using Step = AccessPath::Step;

constexpr unsigned MaxChanges = 3;
constexpr uint64_t MaxPadding = 24;

MovedTypes::MovedTypes(Choices &Source, ArrayRef<AccessFunction> Functions)
    : Source(Source) {
  auto Collect = [](ArrayRef<const AccessPath *> Paths,
                    std::set<const Member *> &Members) {
    for (const AccessPath *Path : Paths)
      for (const Step &S : Path->Steps)
        if (S.Kind == Step::Form::Member)
          Members.insert(&S.member());
  };
  for (const AccessFunction &F : Functions) {
    AccessUses Uses = usesOf(F);
    Collect(Uses.Paths, Named);
    Collect(Uses.Touched, Touched);
  }
}

const Type *MovedTypes::of(const Type *T) {
  const Type *&Result = Moved[T];
  if (!Result)
    Result = move(*T);
  return Result;
}

const Type *MovedTypes::move(const Type &T) {
  switch (T.Kind) {
  case TypeKind::Struct:
  case TypeKind::Union:
    return T.Complete ? moveRecord(T) : &T;
  case TypeKind::Enum: {
    // The enum keeps its size and its sign.
    std::vector<Enumerator> Values = T.Enumerators;
    for (Enumerator &E : Values)
      E.Value ^= 1;
    return Types.enumeration(T.Name, Values, T.Fixed ? T.Base : nullptr);
  }
  case TypeKind::Array:
    return Types.arrayOf(of(T.Base), T.Count);
  case TypeKind::Typedef:
    return Types.typedefOf(T.Name, of(T.Base), T.Attrs.Tags);
  default:
    return T.isSugar() ? Types.derive(T.Kind, of(T.Base)) : &T;
  }
}

const Type *MovedTypes::resize(const Type *T) {
  if (T->Kind == TypeKind::Integer)
    return Types.integer(Source.pick({64, 8, 16, 32}), T->Signed);
  if (T->Kind == TypeKind::Array && T->Count.value_or(0))
    return Types.arrayOf(T->Base, *T->Count + 1);
  return T;
}

const Type *MovedTypes::moveRecord(const Type &Record) {
  std::vector<Member> Members;
  for (const Member &M : Record.Members) {
    Member Other = M;
    Other.Ty = of(M.Ty);
    // A loader adjusts the size of a load only in simple cases.
    bool Free = !M.Bits && (!Touched.count(&M) || M.Ty->is(TypeKind::Array));
    if (Source.chance(Free ? 25 : 0))
      Other.Ty = resize(Other.Ty);
    bool Unused = !Named.count(&M) && !M.Name.empty() && !Members.empty() &&
                  M.Ty->Kind == TypeKind::Integer;
    if (!Source.chance(Unused ? 30 : 0))
      Members.push_back(std::move(Other));
  }

  // An array without elements stays at the end, where it can be indexed.
  bool Open = !Members.empty() && Members.back().Ty->is(TypeKind::Array) &&
              !Members.back().Ty->Plain->Count.value_or(0);
  Source.repeat("change", 1, 2, MaxChanges, [&] {
    size_t Movable = Members.size() - Open;
    if (Source.chance(Movable > 1 ? 50 : 0)) {
      size_t From = Source.between(1, Movable - 1);
      std::swap(Members[From], Members[Source.below(From)]);
      return;
    }
    size_t Position = Source.below(Movable + 1);
    uint64_t Bytes = Source.between(0, MaxPadding);
    Members.insert(Members.begin() + Position,
                   {Types.freshName("pad"),
                    Bytes ? Types.arrayOf(Types.integer(8, true), Bytes)
                          : Types.integer(64, true)});
  });
  return Types.record(Record.Kind, Record.Name, std::move(Members),
                      Record.Attrs);
}

uint64_t MovedTypes::extentOf(const AccessFunction &F) {
  uint64_t Extent = of(F.Root)->size();
  for (const AccessPath *Path : usesOf(F).Paths) {
    // Only a pointer or an array without elements leads out of the root.
    uint64_t Reach = of(F.Root)->size() + 1;
    for (const Step &S : Path->Steps) {
      if (S.Kind != Step::Form::Subscript || S.From->Plain->Count.value_or(0))
        continue;
      uint64_t Elements = S.Index + S.From->is(TypeKind::Array);
      Reach += Elements * of(S.To)->size();
    }
    Extent = std::max(Extent, Reach);
  }
  return Extent;
}

} // namespace bpfhunt
