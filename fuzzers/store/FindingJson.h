// A finding's keys in finding.json, and in a fuzz target's reports.

#ifndef BPFHUNT_FUZZERS_STORE_FINDINGJSON_H
#define BPFHUNT_FUZZERS_STORE_FINDINGJSON_H

#include "harness/support/Json.h"
#include "harness/verdict/Finding.h"

namespace bpfhunt {

llvm::json::Object keysOf(const Finding &F);

inline llvm::json::Value toJSON(const Finding &F) { return keysOf(F); }
bool fromJSON(const llvm::json::Value &Value, Finding &F,
              llvm::json::Path Where);

} // namespace bpfhunt

#endif
