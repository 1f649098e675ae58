// Edits IR so that it still passes LLVM's verifier.

#ifndef BPFHUNT_FUZZERS_GUIDED_MUTATEIR_H
#define BPFHUNT_FUZZERS_GUIDED_MUTATEIR_H

#include "generators/Generator.h"

namespace bpfhunt {

/// A mutant of the case \p Entry, without its CALL lines. Now and then, and
/// whenever \p Entry cannot be read, it is a fresh case of the `ir` family.
std::string mutateIR(StringRef Entry, const Capabilities &Supported,
                     uint64_t Seed);

} // namespace bpfhunt

#endif
