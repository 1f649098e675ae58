// The tools of the builtin worker: one program, with LLVM linked statically,
// that does for BPF what `clang -cc1`, `clang -cc1as`, llc, opt and
// `llvm-objdump -d` do. Each runs once and may leave any state behind, since
// the fork server restores the process.

#ifndef BPFHUNT_HARNESS_TOOLCHAIN_BUILTIN_TOOLS_H
#define BPFHUNT_HARNESS_TOOLCHAIN_BUILTIN_TOOLS_H

#include "harness/support/LLVM.h"

namespace bpfhunt {

/// The exit code for a command that only the stock tool can run faithfully.
constexpr int DeclinedExitCode = 99;

// Each takes the stock tool's command line, and returns its exit code.

int runClang(ArrayRef<const char *> Arguments);
int runLlc(ArrayRef<const char *> Arguments);
int runOpt(ArrayRef<const char *> Arguments);
int runAssembler(ArrayRef<const char *> Arguments);
int runObjdump(ArrayRef<const char *> Arguments);

} // namespace bpfhunt

#endif
