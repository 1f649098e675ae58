// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: An offset of 2 GiB or more passes LLVM 23's test for 16 bits, and is
// NOTE: still folded into a load and cut. The defect is that of
// NOTE: found/core-offset-over-16-bits.c.
struct s0 {
  int m0;
} __attribute__((preserve_access_index));
int f0(struct s0 *a) { return a[0x3ffffff8].m0; }
