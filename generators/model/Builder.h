// Makes a program's nodes, with the types and the implicit conversions that C
// gives them.

#ifndef BPFHUNT_GENERATORS_MODEL_BUILDER_H
#define BPFHUNT_GENERATORS_MODEL_BUILDER_H

#include "generators/model/Program.h"

namespace bpfhunt {

class Builder {
public:
  explicit Builder(Program &P) : P(P), Types(P.Types) {}

  /// \p T is at least as wide as int.
  Expr *constant(const Type *T, Word Value);
  /// A constant of the first of int, unsigned, long and unsigned long that
  /// holds \p Value, which has at most 64 bits and a sign.
  Expr *literal(Word Value);
  /// Zero of any scalar type, spelled \p Text.
  Expr *zero(const Type *T, StringRef Text);
  Expr *string(StringRef Text);

  /// A function of type \p T, which has yet to get a body.
  Function *function(std::string Name, const Type *T,
                     Linkage Link = Linkage::Global);
  const Type *voidPointer() { return Types.pointerTo(Types.voidType()); }
  /// \p Pointer as a `char *`.
  Expr *bytesAt(Expr *Pointer);

  Expr *variable(Variable *V);
  Expr *member(Expr *Record, unsigned Number);
  /// \p Extent is what a pointer has in reach; an array knows its own.
  Expr *index(Expr *Base, Expr *Index, uint64_t Extent = 0);
  Expr *deref(Expr *Pointer);
  Expr *addressOf(Expr *Place);
  Expr *labelAddress(unsigned Label);
  Expr *functionAddress(Function *F);

  /// Both give \p E itself if it has the type already.
  Expr *cast(Expr *E, const Type *To);
  Expr *convert(Expr *E, const Type *To);
  /// The type of \p E after the integer promotions.
  const Type *promoted(const Expr *E);
  /// The type to which the usual arithmetic conversions bring both.
  const Type *common(const Expr *Left, const Expr *Right);
  const Type *unsignedOf(const Type *T) {
    return Types.integer(T->size() * 8, false);
  }

  /// A builtin works at the width of its (left) operand.
  Expr *unary(Op Operator, Expr *Operand);
  Expr *binary(Op Operator, Expr *Left, Expr *Right);
  /// `p + n` and `p - q`. The evaluator and IR know the latter only for bytes.
  Expr *offset(Expr *Pointer, Expr *Count);
  Expr *distance(Expr *To, Expr *From);
  Expr *conditional(Expr *Condition, Expr *Then, Expr *Else);
  Expr *assign(Expr *Place, Expr *Value, Op Operator = Op::None);
  /// Through \p Pointer if given, which points to a function like \p Callee.
  Expr *call(Function *Callee, std::vector<Expr *> Arguments,
             Expr *Pointer = nullptr);
  Expr *list(const Type *T, std::vector<Expr *> Elements);
  Expr *fieldInfo(Expr *Place, unsigned Query);
  /// A TypeInfo, TypeId or EnumInfo.
  Expr *typeQuery(ExprKind Kind, const Type *About, unsigned Query);
  Expr *wrapper(std::string Text, Expr *Operand);
  Expr *hole(const Type *T);
  Expr *repeat(Expr *Innermost, Expr *Wrapper, uint64_t Count);
  Expr *clone(const Expr *E);

  Stmt *statement(StmtKind Kind, Expr *Value = nullptr, Block Body = {},
                  Block Else = {});
  Stmt *perform(Expr *Effect) { return statement(StmtKind::Do, Effect); }
  Stmt *declare(Variable *V);
  /// A Label or a Goto.
  Stmt *labelled(StmtKind Kind, unsigned Label);

private:
  Program &P;
  TypeTable &Types;
};

} // namespace bpfhunt

#endif
