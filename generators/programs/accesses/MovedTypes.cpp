// The same types as another system might have them. A program that reaches them
// by nothing but CO-RE accesses is right on both.

#include "generators/programs/accesses/Accesses.h"

namespace bpfhunt {

constexpr unsigned MaxChanges = 3;
constexpr uint64_t MaxPadding = 24;

namespace {

class MovedTypes {
public:
  MovedTypes(Choices &Source, Program &P)
      : Source(Source), Types(P.addTypes()), Moved(P.Moved) {}

  /// Notes the members that \p E names.
  void survey(Expr &E);
  /// The other system's version of \p T. What is behind a pointer stays.
  const Type *of(const Type *T);

private:
  const Type *move(const Type &T);
  const Type *moveRecord(const Type &Record);
  const Type *resize(const Type *T);

  Choices &Source;
  TypeTable &Types;
  TargetLayout &Moved;
  /// The members that some access names, and those that one does more with than
  /// to ask about them.
  std::set<const Member *> Named, Touched;
  /// The steps of the places that are asked about.
  std::set<const Expr *> Asked;
};

} // namespace

void MovedTypes::survey(Expr &E) {
  if (E.Kind == ExprKind::FieldInfo || E.Kind == ExprKind::FieldRead)
    forEachExpr(E.Operands[0], [&](Expr &Step) { Asked.insert(&Step); });
  if (E.Kind != ExprKind::Member)
    return;
  Named.insert(&E.member());
  if (!Asked.count(&E))
    Touched.insert(&E.member());
}

const Type *MovedTypes::of(const Type *T) {
  if (const Type *Known = Moved.Types.lookup(T))
    return Known;
  const Type *Other = move(*T);
  return Moved.Types[T] = Other;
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
  // Each with the member that it stands for, which padding lacks.
  std::vector<std::pair<Member, const Member *>> Members;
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
      Members.emplace_back(std::move(Other), &M);
  }

  // An array without elements stays at the end, where it can be indexed.
  const Type *Last = Members.empty() ? &Record : Members.back().first.Ty;
  bool Open = Last->is(TypeKind::Array) && !Last->Plain->Count.value_or(0);
  Source.repeat("change", 1, 2, MaxChanges, [&] {
    size_t Movable = Members.size() - Open;
    if (Source.chance(Movable > 1 ? 50 : 0)) {
      size_t From = Source.between(1, Movable - 1);
      std::swap(Members[From], Members[Source.below(From)]);
      return;
    }
    size_t Position = Source.below(Movable + 1);
    uint64_t Bytes = Source.between(0, MaxPadding);
    Member Padding = {Types.freshName("pad"),
                      Bytes ? Types.arrayOf(Types.integer(8, true), Bytes)
                            : Types.integer(64, true)};
    Members.insert(Members.begin() + Position, {Padding, nullptr});
  });
  auto Placed = llvm::make_first_range(Members);
  const Type *Other = Types.record(
      Record.Kind, Record.Name, {Placed.begin(), Placed.end()}, Record.Attrs);
  for (auto [Pair, M] : llvm::zip_equal(Members, Other->Members))
    if (Pair.second)
      Moved.Members[Pair.second] = &M;
  return Other;
}

void moveTypes(Author &A) {
  MovedTypes Moved(A.Source, A.Code);
  std::vector<const Type *> Wanted;
  for (const Function *F : A.Code.Functions)
    forEachExpr(*F, [&](Expr &E) {
      Moved.survey(E);
      if (E.Var && E.Var->Extent == 0)
        Wanted.push_back(E.Ty->element());
      if (E.isQuery() && E.Computed)
        Wanted.push_back(E.Computed->element());
    });
  for (const Type *T : Wanted)
    Moved.of(T);
}

} // namespace bpfhunt
