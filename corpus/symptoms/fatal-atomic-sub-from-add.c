// RUN: clang --target=bpfel -mcpu=v1 -O2 -c %s
// NOTE: An atomic addition of a negated value becomes a subtraction, which v1
// NOTE: lacks. The defect is that of
// NOTE: toolchain/introduced-atomic-or-from-add.c.
void f0(int a) { __sync_fetch_and_add(&a, -a); }
