// Reads a user's file as cases. Whatever it was, the source of a case is UTF-8
// text whose lines end in LF.

#ifndef BPFHUNT_HARNESS_READERS_INPUT_LOAD_H
#define BPFHUNT_HARNESS_READERS_INPUT_LOAD_H

#include "harness/case/Case.h"

namespace bpfhunt {

struct Toolchain;

/// Larger files are refused.
constexpr uint64_t MaxCaseBytes = 64 << 20;

/// \p Bytes without a byte-order mark, as UTF-8 with LF line ends.
std::string decodeText(StringRef Bytes);

struct Loaded {
  /// One for each way in which the file says to compile it. Never empty.
  std::vector<Case> Cases;
  /// Whether neither the file nor the user gave any flags.
  bool HasDefaultFlags = false;
  /// The signature that a finding's folder records.
  std::string Signature;
};

/// \p Path is a source file, bitcode, either file of the pair that a crashing
/// clang writes, or a finding's folder. \p Flags, if given, replace those of
/// the last stage of the first RUN line, or all of it if they start with a
/// tool's name. \p Reader disassembles bitcode; null means the default
/// toolchain. Every error names the file.
Expected<Loaded> loadCases(StringRef Path, ArrayRef<std::string> Flags = {},
                           const Toolchain *Reader = nullptr);

/// \p Path itself, unless it is a folder and no finding's. Then it is the cases
/// and findings below it, sorted, without headers and hidden files. It is an
/// error if there is none.
Expected<std::vector<std::string>> listInputs(StringRef Path);

/// A command only says which tool of the toolchain to run. If that of \p C or
/// \p Flags names another release than \p Release, a line that says so.
std::string remarkOnRelease(const Case &C, ArrayRef<std::string> Flags,
                            unsigned Release);

/// The first of loadCases().
Expected<Case> loadCase(StringRef Path, ArrayRef<std::string> Flags = {});

} // namespace bpfhunt

#endif
