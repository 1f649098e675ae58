// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: What clang reads for a member of empty type depends on the code before
// NOTE: it. The defect is that of found/crash-empty-member-access.c.
struct s1 {};
struct s0 {
  struct s1 m0;
};
void f0(struct s0 *a) { __builtin_preserve_field_info(a->m0, 1); }
