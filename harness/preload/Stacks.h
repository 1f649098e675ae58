// Takes a compiler's stack from inside it, as module offsets, which a stripped
// build has too and which need no symbolizer.

#ifndef BPFHUNT_HARNESS_PRELOAD_STACKS_H
#define BPFHUNT_HARNESS_PRELOAD_STACKS_H

/// From now on a fatal signal records the stack before the program's own
/// handler runs, and SampleSignal is answered.
void watchStacks(void);

#endif
