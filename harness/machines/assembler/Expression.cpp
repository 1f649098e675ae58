#include "harness/machines/assembler/Expression.h"

#include "llvm/ADT/StringExtras.h"

namespace bpfhunt::assembly {

/// Loosest first. `<` and `>` stand for the shifts.
static constexpr StringRef Levels[] = {"+-", "|^&", "*/%<>"};
static constexpr unsigned MaxNesting = 64;

static Value applyToNumbers(char Operator, uint64_t A, uint64_t B) {
  switch (Operator) {
  case '*':
    return Value::absolute(A * B);
  case '|':
    return Value::absolute(A | B);
  case '^':
    return Value::absolute(A ^ B);
  case '&':
    return Value::absolute(A & B);
  case '<':
  case '>':
    return B < 64 ? Value::absolute(Operator == '<' ? A << B : A >> B)
                  : Value();
  default:
    if (int64_t(B) <= 0)
      return {};
    return Value::absolute(Operator == '/' ? int64_t(A) / int64_t(B)
                                           : int64_t(A) % int64_t(B));
  }
}

static Value apply(char Operator, Value A, Value B) {
  if (Operator == '+' && A.isAbsolute())
    std::swap(A, B);
  uint64_t Left = A.Number, Right = B.Number;
  if (Operator == '-' && A.isBeside(B))
    return Value::absolute(Left - Right);
  if (!B.isAbsolute())
    return {};
  if (Operator == '+' || Operator == '-')
    return {A.From, A.Name,
            int64_t(Operator == '+' ? Left + Right : Left - Right)};
  return A.isAbsolute() ? applyToNumbers(Operator, Left, Right) : Value();
}

namespace {
struct Parser {
  std::optional<Value> primary(unsigned Depth);
  std::optional<Value> binary(size_t Level, unsigned Depth);

  Tokens &Rest;
  SymbolLookup Lookup;
};
} // namespace

std::optional<Value> Parser::primary(unsigned Depth) {
  if (Rest.empty() || Depth > MaxNesting)
    return std::nullopt;
  StringRef Word = Rest.consume_front();
  if (Word == "(") {
    std::optional<Value> Inner = binary(0, Depth + 1);
    return Rest.empty() || Rest.consume_front() != ")" ? std::nullopt : Inner;
  }
  if (Word == "+" || Word == "-" || Word == "~") {
    std::optional<Value> Inner = primary(Depth + 1);
    if (!Inner)
      return std::nullopt;
    return Word == "~" ? apply('^', *Inner, Value::absolute(-1))
                       : apply(Word[0], Value::absolute(0), *Inner);
  }
  if (uint64_t Number; !Word.getAsInteger(0, Number))
    return Value::absolute(Number);
  StringRef Suffix = Word.drop_while(llvm::isDigit);
  if (isName(Word) || Suffix == "b" || Suffix == "f")
    return Lookup(Word);
  return std::nullopt;
}

std::optional<Value> Parser::binary(size_t Level, unsigned Depth) {
  if (Level == std::size(Levels))
    return primary(Depth);
  std::optional<Value> Left = binary(Level + 1, Depth);
  while (Left && Rest.size() > 1 && Rest[0].size() == 1 &&
         Levels[Level].contains(Rest[0])) {
    char Operator = Rest.consume_front()[0];
    if ((Operator == '<' || Operator == '>') &&
        Rest.consume_front()[0] != Operator)
      return std::nullopt;
    std::optional<Value> Right = binary(Level + 1, Depth);
    Left = Right ? std::optional(apply(Operator, *Left, *Right)) : std::nullopt;
  }
  return Left;
}

std::optional<Value> takeExpression(Tokens &Rest, SymbolLookup Lookup) {
  return Parser{Rest, Lookup}.binary(0, 0);
}

} // namespace bpfhunt::assembly
