// What a unit says of its global symbols, which linking must not change.

#ifndef BPFHUNT_HARNESS_ORACLES_LINK_MEANING_H
#define BPFHUNT_HARNESS_ORACLES_LINK_MEANING_H

#include "harness/artifacts/Artifacts.h"
#include "harness/verdict/Verdict.h"

namespace bpfhunt {

/// Compares each strong definition of \p Unit with what \p Linker, as messages
/// name it, has made of it in \p Linked: its symbol, its type in BTF and its
/// CO-RE relocations.
void compareDefinitions(Artifacts &Unit, Artifacts &Linked, StringRef Linker,
                        OracleResult &Result);

} // namespace bpfhunt

#endif
