// RUN: clang --target=bpfel -mcpu=v3 -O2 -c %s
// ORACLES: assembly
// Plain "llvm-objdump -d" prints <unknown> for the 32-bit exchange that the same release emitted.
int swap_in(int *slot, int value) { return __sync_lock_test_and_set(slot, value); }
