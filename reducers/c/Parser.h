// Reads a Syntax. Each bracketed group is read on its own, from a queue.

#ifndef BPFHUNT_REDUCERS_C_PARSER_H
#define BPFHUNT_REDUCERS_C_PARSER_H

#include "reducers/c/Syntax.h"

#include "llvm/ADT/StringSet.h"

#include <deque>

namespace bpfhunt::c {

class Parser {
public:
  explicit Parser(Syntax &S) : S(S), T(S.T) {}
  void parse();

private:
  /// A sequence of declarations or statements.
  struct Region {
    Place Kind;
    Range Within;
    /// What names declared in it reach, and what labels do.
    Range Scope;
    Range Function;
  };
  struct Operand {
    Range Whole;
    Expression::Use For;
    bool MayHaveCommas;
  };

  // ParseDeclarations.cpp. Those that return an index read from the start of
  // their range, and return where they stopped.
  void parseRegion();
  bool startsType(unsigned I) const;
  bool startsDeclaration(unsigned I) const;
  unsigned parseDeclaration(Range Rest);
  unsigned parseSpecifiers(Range Rest, Declaration &D);
  unsigned parseRecord(Range Rest, Declaration &D);
  Declarator parseDeclarator(Range Whole, unsigned Body);
  void bind(Symbol::Space In, unsigned At, Range Scope);

  // ParseStatements.cpp
  unsigned parseStatement(Range Rest);
  unsigned parseLabel(Range Rest);
  void parseCondition(unsigned Opener, unsigned End);
  unsigned parseSimpleStatement(Range Rest);

  // ParseExpressions.cpp
  void parseInitializer(Range Whole);
  void parseExpression(Range Whole, Expression::Use For);
  void splitOperators(const Operand &O, Expression &E);
  void splitOperand(Expression &E);
  bool isCast(unsigned I, unsigned End) const;
  bool isPrefix(unsigned I, unsigned End) const;
  unsigned skipOperand(Range Rest) const;
  void addOperand(Expression &E, Range Whole, Expression::Use For);

  Syntax &S;
  const Tokens &T;
  std::deque<Region> Regions;
  Region Current;
  std::vector<Operand> Pending;
  std::vector<Binding> Bindings;
  llvm::StringSet<> Typedefs;
};

} // namespace bpfhunt::c

#endif
