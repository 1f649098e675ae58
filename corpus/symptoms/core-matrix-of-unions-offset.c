// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: Two accesses get one string, so one of them gets the offset of the
// NOTE: other. The defect is that of found/core-matrix-of-unions.c.
struct s0 {
  _Atomic(int) m0[2];
};
int f0(struct s0 *p) {
  return (char *)__builtin_preserve_access_index(&p->m0[1]) - (char *)0;
}
