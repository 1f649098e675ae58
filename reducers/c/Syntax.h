// The outline of a C file: declarations, statements, expressions and names. It
// is read from the tokens alone, so it works on any text, needs no headers, and
// is now and then wrong, which costs a compile. Nothing in it recurses.

#ifndef BPFHUNT_REDUCERS_C_SYNTAX_H
#define BPFHUNT_REDUCERS_C_SYNTAX_H

#include "reducers/c/Tokens.h"
#include "llvm/ADT/STLExtras.h"
#include <map>

namespace bpfhunt::c {

enum class Place { File, Record, Block, Parameters };

struct Declarator {
  /// With its initializer or bit width.
  Range Whole;
  unsigned Name = NoToken;
  /// The `=` of an initializer.
  unsigned Equals = NoToken;
  /// The `(` of its first parameter list.
  unsigned Parameters = NoToken;
};

struct Declaration {
  Place In = Place::File;
  /// With its semicolon or function body.
  Range Whole;
  Range Specifiers;
  /// The part of the specifiers that names or defines the type.
  Range Type;
  /// The name and the `{` of a struct, union or enum.
  unsigned Tag = NoToken;
  unsigned Members = NoToken;
  /// The `{` of a function.
  unsigned Body = NoToken;
  bool IsTypedef = false;
  std::vector<Declarator> Declarators;
};

/// Tokens that steer a statement and can go together: `if (c)`, `else s`, or
/// the two ends of a `do` loop.
struct Control {
  Range First;
  Range Second;
};

struct Expression {
  enum Form {
    Atom,
    Chain, ///< Operands between commas or binary operators.
    Assignment,
    Choice,
    Prefixed, ///< A unary operator or a cast.
    Parenthesized,
    Call, ///< Its operands are the arguments.
    Access,
  };
  enum Use {
    Value,
    Discarded,
    Location, ///< Assigned, dereferenced or called.
  };
  Form Kind = Atom;
  Use For = Value;
  Range Whole;
  std::vector<Range> Operands;
};

struct Symbol {
  enum Space { Ordinary, Tag, Member };
  Space In = Ordinary;
  StringRef Name;
  /// The tokens that declare it, and all others that name it.
  std::vector<unsigned> Declared;
  std::vector<unsigned> Uses;
};

/// Where a name is declared, and how far it reaches.
struct Binding {
  Symbol::Space In;
  StringRef Name;
  unsigned At;
  Range Scope;
};

struct Syntax {
  explicit Syntax(const std::string &Source);

  Tokens T;
  /// In the order of their ends.
  std::vector<Declaration> Declarations;
  /// Labels count as statements, and declarations do not.
  std::vector<Range> Statements;
  std::vector<Control> Controls;
  /// The `{` of each compound statement but a function's body.
  std::vector<unsigned> Blocks;
  /// The `{` of each list of initializers or enumerators.
  std::vector<unsigned> Lists;
  std::vector<Expression> Expressions;

  std::vector<Symbol> Symbols;
  /// For each token, the symbols that it uses. A directive may use several.
  std::vector<SmallVector<unsigned, 1>> Used;
  /// For each token, the symbol that it declares, or NoToken.
  std::vector<unsigned> Declares;

  /// What the token at \p Index declares; a symbol with no uses if nothing.
  const Symbol &declaredAt(unsigned Index) const;
};

/// libstdc++ 12's std::stable_sort draws a deprecation warning from clang.
template <typename T, typename Function>
void sortStably(std::vector<T> &Items, Function KeyOf) {
  std::multimap<std::invoke_result_t<Function, T>, T> Sorted;
  for (T &Item : Items) {
    auto Key = KeyOf(Item);
    Sorted.emplace(Key, std::move(Item));
  }
  llvm::move(llvm::make_second_range(Sorted), Items.begin());
}

/// Fills in the symbols of \p S.
void resolveNames(Syntax &S, std::vector<Binding> Bindings);

} // namespace bpfhunt::c

#endif
