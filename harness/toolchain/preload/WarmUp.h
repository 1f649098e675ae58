// Does before the snapshot what each compile would otherwise begin with.

#ifndef BPFHUNT_HARNESS_TOOLCHAIN_PRELOAD_WARMUP_H
#define BPFHUNT_HARNESS_TOOLCHAIN_PRELOAD_WARMUP_H

/// Registers LLVM's targets and passes, where the program exports the functions
/// for that. Its own calls of them then find nothing left to do.
void warmUp(void);

#endif
