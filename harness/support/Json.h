// JSON for text that came from a user or a compiler.

#ifndef BPFHUNT_HARNESS_SUPPORT_JSON_H
#define BPFHUNT_HARNESS_SUPPORT_JSON_H

#include "harness/support/LLVM.h"

#include "llvm/Support/JSON.h"

namespace bpfhunt {

/// JSON can hold only valid UTF-8.
inline std::string jsonText(StringRef Text) {
  return llvm::json::fixUTF8(Text);
}

} // namespace bpfhunt

#endif
