// RUN: clang --target=bpfeb -mcpu=v3 -O2 -g -c %s
// NOTE: An offset query that serves as an index reads the wrong half of a
// NOTE: shared placeholder. The defect is that of
// NOTE: found/wrong-code-offset-query-on-big-endian.c.
// INPUT: f0 seed=0
int f0(struct {
  int m0;
  int (*m1)[1][1][1];
} __attribute__((preserve_access_index)) *
       a) {
  return (*a->m1)[0][0][0] ^
         *(unsigned char *)(a + __builtin_preserve_field_info(a->m1, 0));
}
