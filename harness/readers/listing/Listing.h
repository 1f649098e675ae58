// An object as text for a person to read.

#ifndef BPFHUNT_HARNESS_READERS_LISTING_LISTING_H
#define BPFHUNT_HARNESS_READERS_LISTING_LISTING_H

#include "harness/readers/object/BpfObject.h"

namespace bpfhunt {

/// Each function in LLVM's assembly syntax, with byte offsets, relocations and
/// CO-RE records, and the jump tables.
std::string listCode(const BpfObject &Object);

/// The types of .BTF, much as `bpftool btf dump` has them, and the function and
/// line records of .BTF.ext.
std::string listBtf(const BpfObject &Object);

} // namespace bpfhunt

#endif
