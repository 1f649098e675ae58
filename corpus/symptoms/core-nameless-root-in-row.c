// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: The root of a relocation through a pointer to a row lacks its typedef.
// NOTE: The defect is that of found/core-nameless-root-after-index.c.
typedef union {
  int m0;
} __attribute__((preserve_access_index)) t0;
void f0(t0 *p) {
  p->m0;
  p[0].m0 = 0;
}
