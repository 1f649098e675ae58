// The expression half of the C printer, and the spelling of repetition.

#ifndef BPFHUNT_GENERATORS_PRINTERS_CEXPRPRINTER_H
#define BPFHUNT_GENERATORS_PRINTERS_CEXPRPRINTER_H

#include "generators/model/Program.h"

namespace bpfhunt {

/// C's levels of precedence, loosest first.
enum class Binding {
  Comma,
  Assignment,
  Conditional,
  LogicalOr,
  LogicalAnd,
  Or,
  Xor,
  And,
  Equality,
  Relation,
  Shift,
  Sum,
  Product,
  Prefix,
  Postfix,
};

/// Stands for a Hole in the text of a wrapper.
constexpr char HoleMark = '\1';

/// The constant as C spells it, with the suffix that gives it its type.
std::string constantText(const Type *T, Word Value);

class CExprPrinter {
public:
  /// In parentheses if it binds more loosely than \p Least.
  std::string print(const Expr *E, Binding Least = Binding::Comma);
  /// For where C converts the value as if by assignment.
  std::string printConverted(const Expr *E,
                             Binding Least = Binding::Assignment);

  /// \p Innermost within \p Count copies of \p Wrapper, which has a HoleMark.
  std::string nest(StringRef Wrapper, StringRef Innermost, uint64_t Count);
  /// The definitions that the text printed so far needs.
  std::string prelude() const;

private:
  std::string printBare(const Expr *E);
  std::string printUnary(const Expr *E);
  std::string printBinary(const Expr *E);
  std::string printAssign(const Expr *E);
  std::string printMember(const Expr *E);
  std::string printList(ArrayRef<Expr *> Elements);
  std::string printSpelled(const Expr *E);
  std::string printFieldInfo(const Expr *Place, unsigned Query);
  std::string printQuery(const Expr *E);
  std::string printFieldRead(const Expr *E);
  std::string printRepeat(const Expr *E);
  std::string copies(StringRef Text, uint64_t Count);

  std::string Macros;
  unsigned MacroFamilies = 0;
  bool ReadsFields = false;
  Binding HoleBinding = Binding::Postfix;
};

} // namespace bpfhunt

#endif
