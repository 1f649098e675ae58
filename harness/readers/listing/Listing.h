// An object as text for a person to read.

#ifndef BPFHUNT_HARNESS_READERS_LISTING_LISTING_H
#define BPFHUNT_HARNESS_READERS_LISTING_LISTING_H

#include "harness/readers/btf/Btf.h"

#include <map>

namespace bpfhunt {

/// What comes before the remark on a faulty instruction.
constexpr StringRef FaultMark = "# <-- ";

/// Remarks on instructions, by section and byte offset.
using CodeRemarks = std::map<std::pair<uint32_t, uint64_t>, std::string>;

/// The instruction that \p Bytes start with, in LLVM's assembly syntax.
std::string printInstruction(StringRef Bytes, bool LittleEndian);

/// Each function in LLVM's assembly syntax, with byte offsets, relocations and
/// CO-RE records, and the jump tables. \p Marks follow their instructions.
std::string listCode(const BpfObject &Object, const CodeRemarks &Marks = {});

/// The types of .BTF as `bpftool btf dump` and LLVM's print_btf.py have them.
std::string listBtfTypes(const btf::Btf &Info);

/// The same, and the function and line records of .BTF.ext.
std::string listBtf(const BpfObject &Object);

} // namespace bpfhunt

#endif
