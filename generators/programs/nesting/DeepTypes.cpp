#include "generators/programs/nesting/Constructs.h"

namespace bpfhunt {

/// A global whose type is \p Innermost, wrapped by \p Wrap again and again.
static Expr *deepGlobal(Author &A, const Type *Innermost,
                        function_ref<const Type *(const Type *)> Wrap) {
  const Type *T = Innermost;
  for (uint64_t Level = 0; Level < A.Out.Depth; ++Level)
    T = Wrap(T);
  return A.B.variable(A.Code.Globals.emplace_back(A.Code.add(Variable{"", T})));
}

/// The innermost part of \p Object, which takes \p Step once for each level.
static Expr *descend(Author &A, Expr *Object, const Type *Innermost,
                     function_ref<Expr *(Expr *)> Step) {
  Expr *Path = A.B.repeat(Object, Step(A.B.hole(Object->Ty)), A.Out.Depth);
  Path->Ty = Innermost;
  return Path;
}

/// Stores to \p Place, and reads it back.
static Expr *storeAndLoad(Author &A, Expr *Place) {
  Expr *Store = A.B.assign(Place, writeExpression(A, 0));
  return A.Source.chance(70) ? A.B.binary(Op::Comma, Store, A.B.clone(Place))
                             : Place;
}

static Attributes chooseAttributes(Author &A) {
  bool Relocatable = A.Compile.hasDebugTypes();
  return {.AccessIndex =
              A.Features.chance("core-chains", Relocatable ? 70 : 0)};
}

Expr *nestPointers(Author &A) {
  bool Const = A.Source.chance(30);
  Expr *Global = deepGlobal(A, chooseInteger(A), [&](const Type *T) {
    return A.Types.pointerTo(Const ? A.Types.derive(TypeKind::Const, T) : T);
  });
  return A.B.unary(Op::LogicalNot, Global);
}

Expr *nestArrays(Author &A) {
  const Type *Element = chooseInteger(A);
  Expr *Global = deepGlobal(
      A, Element, [&](const Type *T) { return A.Types.arrayOf(T, 1); });
  return storeAndLoad(A, descend(A, Global, Element, [&](Expr *Row) {
                        return A.B.index(Row, A.B.literal(0));
                      }));
}

Expr *nestFunctionPointers(Author &A) {
  // Clang refuses prototypes that lie more than 127 deep in parameters.
  bool AsParameter = A.Source.chance(A.Out.Depth < 127 ? 50 : 0);
  const Type *Plain = chooseInteger(A);
  Expr *Global = deepGlobal(A, Plain, [&](const Type *T) {
    return A.Types.pointerTo(AsParameter ? A.Types.function(Plain, {{"", T}})
                                         : A.Types.function(T, {}));
  });
  return A.B.unary(Op::LogicalNot, Global);
}

Expr *nestTypedefs(Author &A) {
  return storeAndLoad(A, deepGlobal(A, chooseInteger(A), [&](const Type *T) {
                        return A.Types.typedefOf(A.Types.freshName("t"), T);
                      }));
}

/// Every level has its inner one at the same offset, so one step serves all.
static Expr *nestRecords(Author &A, TypeKind Kind) {
  const Type *Element = chooseInteger(A);
  bool Named = A.Source.chance(50);
  bool Padded = A.Source.chance(50);
  Attributes Attrs = chooseAttributes(A);
  Expr *Global = deepGlobal(A, Element, [&](const Type *T) {
    std::vector<Member> Members = {{"m", T}};
    if (Padded)
      Members.insert(Members.begin(), {"n", Element});
    return A.Types.record(Kind, Named ? A.Types.freshName("r") : "",
                          std::move(Members), Attrs);
  });
  return storeAndLoad(A, descend(A, Global, Element, [&](Expr *Record) {
                        return A.B.member(Record, Padded);
                      }));
}

Expr *nestStructs(Author &A) { return nestRecords(A, TypeKind::Struct); }
Expr *nestUnions(Author &A) { return nestRecords(A, TypeKind::Union); }

/// `g.next->next->value`, where g points to itself.
Expr *nestLinks(Author &A) {
  Builder &B = A.B;
  Type *Node = A.Types.declare(TypeKind::Struct, "node");
  const Type *Value = chooseInteger(A);
  A.Types.define(Node, {{"value", Value}, {"next", A.Types.pointerTo(Node)}},
                 chooseAttributes(A));
  Variable *Ring = spareGlobal(A, Node);
  Ring->Initial =
      B.list(Node, {writeConstant(A, Value), B.addressOf(B.variable(Ring))});
  Expr *Last =
      descend(A, B.member(B.variable(Ring), 1), A.Types.pointerTo(Node),
              [&](Expr *Link) { return B.member(B.deref(Link), 1); });
  return B.member(B.deref(Last), 0);
}

} // namespace bpfhunt
