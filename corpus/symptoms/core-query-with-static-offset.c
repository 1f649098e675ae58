// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: A query through a record with preserve_static_offset is about the wrong
// NOTE: field. The defect is that of found/crash-query-with-static-offset.c.
struct s1 {
  int m2;
} __attribute__((preserve_static_offset));
struct s0 {
  struct s1 m1[];
};
int f0(struct s0 *p) { return __builtin_preserve_field_info(p->m1[0].m2, 2); }
