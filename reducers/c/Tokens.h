// C or C++ as clang's lexer sees it before preprocessing, with brackets paired.

#ifndef BPFHUNT_REDUCERS_C_TOKENS_H
#define BPFHUNT_REDUCERS_C_TOKENS_H

#include "harness/support/LLVM.h"

#include <string>
#include <vector>

namespace bpfhunt::c {

/// Stands for a token that is not there.
constexpr unsigned NoToken = ~0U;

/// The tokens [Begin, End).
struct Range {
  unsigned Begin = 0;
  unsigned End = 0;

  unsigned size() const { return End - Begin; }
  bool contains(unsigned Index) const { return Begin <= Index && Index < End; }
};

struct Token {
  enum Role {
    Name,
    Literal,
    Punctuator,
    Directive,   ///< A whole preprocessor line.
    TypeWord,    ///< int, unsigned, void.
    TypeCall,    ///< typeof, _BitInt: a type, with parentheses.
    Qualifier,   ///< const, static, typedef.
    RecordWord,  ///< struct, union, enum, class.
    Attribute,   ///< __attribute__, _Alignas: followed by parentheses.
    OtherKeyword ///< if, return, sizeof, asm.
  };
  Role Kind = Punctuator;
  StringRef Text;
  /// The bracket that closes this one.
  unsigned Closer = NoToken;
};

/// Refers to the source that it was made from. Comments are not tokens.
class Tokens {
public:
  explicit Tokens(const std::string &Source);

  unsigned size() const { return List.size(); }
  /// An empty punctuator if \p Index is out of range.
  const Token &operator[](unsigned Index) const {
    return Index < List.size() ? List[Index] : Missing;
  }
  bool is(unsigned Index, StringRef Text) const {
    return (*this)[Index].Text == Text;
  }
  bool isAny(unsigned Index, ArrayRef<StringRef> Texts) const;
  /// The index after the token, or after the group that it opens.
  unsigned after(unsigned Index) const;
  /// What is between a bracket and its closer.
  Range inside(unsigned Opener) const;
  /// The first of \p Texts in \p Within, outside any group; else Within.End.
  unsigned find(Range Within, ArrayRef<StringRef> Texts) const;
  /// The non-empty parts between separators that are outside any group.
  std::vector<Range> split(Range Within, StringRef Separator) const;

  StringRef text(Range R) const;
  StringRef source() const { return Source; }
  ArrayRef<StringRef> comments() const { return Comments; }
  /// The deepest nesting of brackets.
  unsigned depth() const { return Depth; }

private:
  void pairBrackets();

  StringRef Source;
  std::vector<Token> List;
  std::vector<StringRef> Comments;
  Token Missing;
  unsigned Depth = 0;
};

/// "define" for "#  define X".
StringRef directiveName(StringRef Directive);

bool isInWord(char C);

/// The identifiers and numbers in \p Text.
std::vector<StringRef> wordsOf(StringRef Text);

} // namespace bpfhunt::c

#endif
