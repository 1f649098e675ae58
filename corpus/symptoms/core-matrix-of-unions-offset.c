// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: Two accesses get one string, so one of them gets the offset of the
// NOTE: other. The defect is that of found/core-matrix-of-unions.c.
union u1 {
  char m1[2];
  int m2;
} __attribute__((preserve_access_index));
union u0 {
  union u1 m0[1][1];
} __attribute__((preserve_access_index));
void f0_helper(union u0 *p) {
  p->m0[0][0].m2;
  p->m0[0][0].m1[1] = 0;
}
