// RUN: clang --target=bpfel -mcpu=v4 -O0 -mllvm -verify-machineinstrs -c %s
// NOTE: The constant takes the place of the load's chain too, and becomes an
// NOTE: operand of the next store. The defect is that of
// NOTE: found/wrong-code-constant-load-drops-store.c.
const struct s0 {
  int m0[1];
} g0 = {{1}};
void f0(int a) { __atomic_fetch_add(&a, g0.m0[0], 0); }
