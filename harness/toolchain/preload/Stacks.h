// Takes a compiler's stack from inside it, as module offsets, which a stripped
// build has too and which need no symbolizer.

#ifndef BPFHUNT_HARNESS_TOOLCHAIN_PRELOAD_STACKS_H
#define BPFHUNT_HARNESS_TOOLCHAIN_PRELOAD_STACKS_H

/// From now on a fatal signal records the stack before the program's own
/// handler runs, and SampleSignal is answered.
void watchStacks(void);

/// From now on the program's handlers for other signals are not installed. They
/// would outlast the run that they belong to.
void keepDefaultSignals(void);

#endif
