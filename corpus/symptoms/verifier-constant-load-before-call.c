// RUN: clang --target=bpfel -mcpu=v3 -O0 -mllvm -verify-machineinstrs -c %s
// NOTE: The constant takes the place of the load's chain too, and becomes an
// NOTE: operand of the next call. The defect is that of
// NOTE: found/wrong-code-constant-load-drops-store.c.
const union u0 {
  int m0[2];
} g0 = {{1}};
void f0(int a);
void f1(void) { f0(g0.m0[0]); }
