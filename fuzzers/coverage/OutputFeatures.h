// Features of what a compiler made. Most of instruction selection is a table,
// and one block of BTFDebug serves every order of types, so the code that ran
// does not tell these cases apart.

#ifndef BPFHUNT_FUZZERS_COVERAGE_OUTPUTFEATURES_H
#define BPFHUNT_FUZZERS_COVERAGE_OUTPUTFEATURES_H

#include "harness/support/LLVM.h"

namespace bpfhunt {

/// Calls \p Note with a hash of each pair of neighbouring opcodes, each shape
/// of BTF type and each form of CO-RE relocation in \p Product, if that is a
/// BPF object. Names, offsets and registers play no part.
void forEachOutputFeature(StringRef Product, function_ref<void(uint64_t)> Note);

} // namespace bpfhunt

#endif
