// The expressions of GNU assembly.

#ifndef BPFHUNT_HARNESS_MACHINES_ASSEMBLER_EXPRESSION_H
#define BPFHUNT_HARNESS_MACHINES_ASSEMBLER_EXPRESSION_H

#include "harness/machines/assembler/Tokens.h"

namespace bpfhunt::assembly {

struct Value {
  enum class Base { Unknown, Absolute, Section, Extern } From = Base::Unknown;
  /// Of the section or the undefined symbol.
  StringRef Name;
  int64_t Number = 0;

  static Value absolute(uint64_t Bits) {
    return {Base::Absolute, "", int64_t(Bits)};
  }
  bool isAbsolute() const { return From == Base::Absolute; }
  bool isAddress() const { return From >= Base::Section; }
  /// Whether the distance between the two is known.
  bool isBeside(const Value &Other) const {
    return From != Base::Unknown && From == Other.From && Name == Other.Name;
  }
};

/// Takes a name, `.`, or a reference such as `1f`.
using SymbolLookup = function_ref<Value(StringRef)>;

/// Takes the longest expression from the front of \p Rest. Nothing if none
/// starts there.
std::optional<Value> takeExpression(Tokens &Rest, SymbolLookup Lookup);

} // namespace bpfhunt::assembly

#endif
