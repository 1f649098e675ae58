// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: The store changes the member before the bitfield. The defect is that
// NOTE: of found/core-direct-bitfield.c.
// INPUT: f0 seed=2
struct s0 {
  signed char m0;
  int m1 : 1;
  int m2;
} __attribute__((preserve_access_index));
void f0(struct s0 *a) { a->m1 = 0; }
