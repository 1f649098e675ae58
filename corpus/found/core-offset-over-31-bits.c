// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: A relocated offset of 2 GiB or more passes the test for 16 bits, and
// NOTE: is folded into a load and cut. It should be added in a register.
// WHERE: BPFMISimplifyPatchable::checkADDrr
struct s0 {
  int m0;
} __attribute__((preserve_access_index));
int f0(struct s0 *a) { return a[0x3ffffff8].m0; }
