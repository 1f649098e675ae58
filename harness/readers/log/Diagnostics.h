// The errors and warnings with which an assembler points into its input.

#ifndef BPFHUNT_HARNESS_READERS_LOG_DIAGNOSTICS_H
#define BPFHUNT_HARNESS_READERS_LOG_DIAGNOSTICS_H

#include "harness/support/LLVM.h"

#include <vector>

namespace bpfhunt {

struct Diagnostic {
  /// 0 if it points at no line of the case's own file.
  unsigned Line = 0;
  bool IsError = false;
  StringRef Message;
};

/// From what a tool printed about a file of assembly.
std::vector<Diagnostic> readDiagnostics(StringRef Printed);

} // namespace bpfhunt

#endif
