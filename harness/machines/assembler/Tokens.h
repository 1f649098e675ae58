// Splits assembly into statements, and those into tokens.

#ifndef BPFHUNT_HARNESS_MACHINES_ASSEMBLER_TOKENS_H
#define BPFHUNT_HARNESS_MACHINES_ASSEMBLER_TOKENS_H

#include "harness/support/LLVM.h"

#include <vector>

namespace bpfhunt::assembly {

/// A token is a word, a string with its quotes, or one other character.
using Tokens = ArrayRef<StringRef>;

struct TokenLine {
  /// Where it starts, from 1.
  unsigned Number;
  /// Never empty.
  std::vector<StringRef> Words;

  StringRef text() const {
    return {Words.front().begin(),
            size_t(Words.back().end() - Words.front().begin())};
  }
};

/// Comments are left out, and a semicolon ends a statement too.
std::vector<TokenLine> splitStatements(StringRef Source);

/// N, if \p Word is \p Letter and the number N of a register.
std::optional<uint8_t> registerNumber(StringRef Word, char Letter);

/// Whether \p Word can name a symbol.
bool isName(StringRef Word);

} // namespace bpfhunt::assembly

#endif
