// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: An access that ends at a row gets whichever type a variable last held.
// NOTE: The defect is that of found/crash-relocation-global-deleted.c.
struct s0 {
  int m0;
};
int f0(struct s0 (*p)[1], int n) {
  return __builtin_preserve_access_index(p[1][n].m0);
}
