// The content of a user's file, however it was saved.

#ifndef BPFHUNT_HARNESS_READERS_INPUT_FILECONTENT_H
#define BPFHUNT_HARNESS_READERS_INPUT_FILECONTENT_H

#include "harness/support/LLVM.h"

#include <string>

namespace bpfhunt {

struct Toolchain;

/// Larger files are refused, whether they are compressed or not.
constexpr uint64_t MaxCaseBytes = 64 << 20;

/// \p Bytes without a byte-order mark, as UTF-8 with LF line ends.
std::string decodeText(StringRef Bytes);

/// Unpacked, if the file is gzipped. Every error here names the file.
Expected<std::string> readBytes(StringRef Path);

/// Decoded text. \p Reader disassembles bitcode; null means the default
/// toolchain.
Expected<std::string> readText(StringRef Path,
                               const Toolchain *Reader = nullptr);

} // namespace bpfhunt

#endif
