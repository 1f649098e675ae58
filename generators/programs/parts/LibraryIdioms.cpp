// Loops that the optimizer knows as something else: a fill, a copy, a length, a
// comparison or a closed form. What it puts in their place may need a library.

#include "generators/programs/parts/Parts.h"

namespace bpfhunt {

constexpr unsigned LengthMask = 15;

/// An array with room for every index up to LengthMask. Two of one type are two
/// variables only if their \p Extra elements differ.
static Expr *writeArray(Author &A, const Type *Element, unsigned Extra = 0) {
  return A.B.variable(
      spareGlobal(A, A.Types.arrayOf(Element, LengthMask + 1 + Extra)));
}

/// `for (i = 0; i < Bound; i += 1)` around what \p WriteBody makes of `i`.
static Stmt *writeLoop(Author &A, Expr *Bound,
                       function_ref<Stmt *(Expr *)> WriteBody) {
  Builder &B = A.B;
  const Type *T = A.Types.integer(A.Source.pick({64, 32}), false);
  Stmt *Loop = B.statement(StmtKind::For);
  Loop->Counter = A.Code.add(
      Variable{std::string(1, char('i' + A.Now.Counters.size())), T,
               Variable::Storage::Local, B.convert(B.literal(0), T)});
  Loop->Value = B.binary(Op::Lt, B.variable(Loop->Counter), Bound);
  Loop->Advance = B.assign(B.variable(Loop->Counter), B.literal(1), Op::Add);
  Loop->Body = {WriteBody(B.variable(Loop->Counter))};
  return Loop;
}

/// It is computed once, so that the loop cannot change it.
static Stmt *withLength(Author &A, function_ref<Stmt *(Expr *)> WriteLoop) {
  Builder &B = A.B;
  Variable *Length = addLocal(A, A.Types.integer(64, false), B.literal(0));
  Expr *Any = B.cast(writeExpression(A, 0), Length->Ty);
  // A test bounds it less visibly than a mask does.
  Expr *Bounded =
      A.Source.chance(50)
          ? B.conditional(B.binary(Op::Gt, B.clone(Any), B.literal(LengthMask)),
                          B.literal(LengthMask), Any)
          : B.binary(Op::And, Any, B.literal(LengthMask));
  return B.statement(StmtKind::Scope, nullptr,
                     {B.perform(B.assign(B.variable(Length), Bounded)),
                      WriteLoop(B.variable(Length))});
}

static Stmt *writeFillOrCopy(Author &A) {
  Builder &B = A.B;
  const Type *Element = chooseInteger(A);
  Expr *To = writeArray(A, Element);
  observe(A, B.index(B.clone(To), B.literal(A.Source.below(LengthMask))));
  return withLength(A, [&](Expr *Length) {
    return writeLoop(A, Length, [&](Expr *I) {
      enum { Fill, Copy, Move };
      size_t Kind = A.Source.below(3);
      Expr *From = Kind == Fill ? B.literal(A.Source.pick({0, -1, 7}))
                   : Kind == Copy
                       ? B.index(writeArray(A, Element, 1), B.clone(I))
                       : B.index(B.clone(To),
                                 B.binary(Op::Add, B.clone(I), B.literal(1)));
      return B.perform(B.assign(B.index(To, I), From));
    });
  });
}

/// Nothing writes the last element of the array, which stays zero.
static Stmt *writeScan(Author &A) {
  Builder &B = A.B;
  Expr *Text = writeArray(A, A.Types.integer(8, A.Source.chance(50)), 2);
  Variable *Length = addLocal(A, A.Types.integer(64, false), B.literal(0));
  observe(A, B.variable(Length));
  return B.statement(
      StmtKind::While, B.index(Text, B.variable(Length)),
      {B.perform(B.assign(B.variable(Length), B.literal(1), Op::Add))});
}

/// A sum of powers of the counter. Its closed form needs a wider product.
static Stmt *writeSeries(Author &A) {
  Builder &B = A.B;
  Variable *Sum = addLocal(A, A.Types.integer(A.Source.pick({64, 32}), false),
                           B.literal(0));
  observe(A, B.variable(Sum));
  return withLength(A, [&](Expr *Length) {
    return writeLoop(A, Length, [&](Expr *I) {
      Expr *Term = A.Source.chance(30) ? B.binary(Op::Mul, B.clone(I), I) : I;
      return B.perform(B.assign(B.variable(Sum), Term, Op::Add));
    });
  });
}

/// Neighbouring elements, compared one by one as the members of records are.
static Stmt *writeEquality(Author &A) {
  Builder &B = A.B;
  const Type *Element = chooseInteger(A);
  Expr *All = nullptr;
  for (uint64_t I = 0, Count = A.Source.between(2, LengthMask); I < Count;
       ++I) {
    Expr *One = B.binary(Op::Eq, B.index(writeArray(A, Element), B.literal(I)),
                         B.index(writeArray(A, Element, 1), B.literal(I)));
    All = All ? B.binary(Op::LogicalAnd, All, One) : One;
  }
  Variable *Same = addLocal(A, A.Types.intType(), B.literal(0));
  observe(A, B.variable(Same));
  return B.perform(B.assign(B.variable(Same), All));
}

/// `x != 0 && x * y / x != y`, as C without builtins checks a product.
static Stmt *writeProductCheck(Author &A) {
  Builder &B = A.B;
  const Type *T = A.Types.integer(A.Source.pick({64, 32}), false);
  Expr *X = B.cast(writeExpression(A, 0), T),
       *Y = B.cast(writeExpression(A, 0), T);
  Expr *Back =
      B.binary(Op::Div, B.binary(Op::Mul, B.clone(X), B.clone(Y)), B.clone(X));
  Variable *Overflows = addLocal(A, A.Types.intType(), B.literal(0));
  observe(A, B.variable(Overflows));
  return B.perform(
      B.assign(B.variable(Overflows),
               B.binary(Op::LogicalAnd, X, B.binary(Op::Ne, Back, Y))));
}

constexpr Form LibraryIdioms[] = {
    {"", 4, writeFillOrCopy}, {"", 2, writeScan},         {"", 2, writeSeries},
    {"", 2, writeEquality},   {"", 1, writeProductCheck},
};

Stmt *writeLibraryIdiom(Author &A) { return writeOneOf(A, LibraryIdioms); }

} // namespace bpfhunt
