// An object's DWARF sections with their relocations applied. LLVM's reader
// would not apply the relocation types of old releases, nor tell apart the
// sections that addresses are in.

#ifndef BPFHUNT_HARNESS_READERS_DWARF_DEBUGSECTIONS_H
#define BPFHUNT_HARNESS_READERS_DWARF_DEBUGSECTIONS_H

#include "harness/readers/dwarf/DebugInfo.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/MemoryBuffer.h"

namespace bpfhunt::debug {

/// By name, without the leading dot.
using SectionMap = llvm::StringMap<std::unique_ptr<llvm::MemoryBuffer>>;

/// Empty if the object has no DWARF that can be read this way.
SectionMap relocateDebugSections(const BpfObject &Object);

/// Whether the header at \p Offset of .debug_line uses only the forms that
/// compilers do. LLVM's reader jumps anywhere on one that it does not know.
bool hasUsualForms(StringRef Lines, uint64_t Offset, bool LittleEndian);

/// What an address in the relocated sections stands for.
Place placeOf(uint64_t Address);

} // namespace bpfhunt::debug

#endif
