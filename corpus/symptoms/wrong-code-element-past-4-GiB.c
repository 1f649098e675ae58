// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: Another element is read. The defect is that of
// NOTE: found/core-offset-over-32-bits.c.
// INPUT: f0 seed=0
struct s0 {
  int m0[4294967296];
} __attribute__((preserve_access_index));
int f0(struct s0 *a) { return a[3].m0[0]; }
