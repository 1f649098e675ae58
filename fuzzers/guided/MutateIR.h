// Edits IR so that it still passes LLVM's verifier.

#ifndef BPFHUNT_FUZZERS_GUIDED_MUTATEIR_H
#define BPFHUNT_FUZZERS_GUIDED_MUTATEIR_H

#include "generators/choices/Choices.h"

#include <string>

namespace bpfhunt {

/// A mutant of the case \p Entry, without its CALL lines; nothing if it cannot
/// be read, or if no edit applies. FuzzMutate may crash, so a campaign calls
/// this in another process.
std::optional<std::string> mutateIR(StringRef Entry, bool HasGotox,
                                    Choices &Dice);

} // namespace bpfhunt

#endif
