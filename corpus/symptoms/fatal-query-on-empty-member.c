// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: clang takes a stray value for the type of the member. The defect is
// NOTE: that of found/crash-empty-member-access.c.
struct s1 {};
struct s0 {
  struct s1 m0;
};
void f0(struct s0 *a) { __builtin_preserve_field_info(a->m0, 0); }
