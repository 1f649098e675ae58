// Names the functions of a compiler's programs and libraries, stripped or not.

#ifndef BPFHUNT_HARNESS_TOOLCHAIN_PROCESS_SYMBOLS_H
#define BPFHUNT_HARNESS_TOOLCHAIN_PROCESS_SYMBOLS_H

#include "harness/support/LLVM.h"

#include <optional>
#include <string>
#include <vector>

namespace bpfhunt {

/// The name of the function that starts at \p Offset of the file \p Module,
/// qualified and without parameters. Empty if it cannot be worked out.
///
/// The module's own symbols are asked first, then its installed debug symbols,
/// and then the static libraries that it was linked from.
std::string nameFunction(StringRef Module, uint64_t Offset);

/// Where \p Module was loaded, if its symbol for \p Function was at \p Address.
std::optional<uint64_t> baseOfModule(StringRef Module, StringRef Function,
                                     uint64_t Address);

/// Where the function that holds \p Offset starts, by the tables for unwinding.
std::optional<uint64_t> startOfFunction(StringRef Module, uint64_t Offset);

/// Where each function starts, in order, by the section .eh_frame_hdr, which
/// has these bytes at this address.
std::vector<uint64_t> readUnwindTable(uint64_t Address, StringRef Table);

} // namespace bpfhunt

#endif
