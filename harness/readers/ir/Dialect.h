// Brings the IR of an older or a newer release into a form that our own LLVM
// parses. It knows no release: it removes what the parser stumbles on, and says
// what was lost by that.

#ifndef BPFHUNT_HARNESS_READERS_IR_DIALECT_H
#define BPFHUNT_HARNESS_READERS_IR_DIALECT_H

#include "harness/support/LLVM.h"

#include <optional>
#include <set>
#include <string>

namespace bpfhunt::ir {

/// The line and column of the first error in a text, from 0; nothing if it
/// parses.
using ErrorPlace = std::optional<std::pair<size_t, size_t>>;

/// A constant that our LLVM does not know becomes poison. Attributes and fields
/// of metadata that it does not know are dropped.
struct DialectLosses {
  /// The functions whose bodies were dropped.
  std::set<std::string, std::less<>> Bodies;
  /// Whether a declaration, or a value in the debug info, was dropped.
  bool Declarations = false;
  /// Whether an instruction or a parameter lost a flag, which may have left
  /// more undefined.
  bool Flags = false;
};

/// Changes \p Text until \p Parse, which is called with each form of it,
/// accepts one. Nothing if that takes too long.
std::optional<DialectLosses>
adaptDialect(StringRef Text,
             function_ref<ErrorPlace(const std::string &)> Parse);

} // namespace bpfhunt::ir

#endif
