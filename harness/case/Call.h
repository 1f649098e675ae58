// The CALL directive: `CALL: level(bytes:0102, -1) == 0x9`.

#ifndef BPFHUNT_HARNESS_CASE_CALL_H
#define BPFHUNT_HARNESS_CASE_CALL_H

#include "harness/case/Prototype.h"
#include "harness/support/LLVM.h"

#include <optional>
#include <string>
#include <vector>

namespace bpfhunt {

struct Argument {
  enum class Form {
    Integer,
    Bytes, ///< `bytes:HEX`: a pointer to a copy of Memory.
    Arena, ///< `arena:HEX`: the same, in address space 1.
  };
  Form Kind = Form::Integer;
  uint64_t Value = 0;
  std::string Memory;

  bool operator==(const Argument &) const = default;
};

struct Call {
  std::string Function;
  std::vector<Argument> Arguments;
  /// Trusted when stated. Without it the host's compiler is the reference.
  std::optional<uint64_t> Result;

  bool operator==(const Call &) const = default;
};

/// Parses what follows `CALL:`.
Expected<Call> parseCall(StringRef Text);

std::string printCall(const Call &C);

/// Why \p C cannot be a call of a function of this \p Type; empty if it can.
std::string misuseOf(const Call &C, const Prototype &Type);

} // namespace bpfhunt

#endif
