// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: A field query on a record with preserve_static_offset crashes the
// NOTE: compiler.
// WHERE: BPFAbstractMemberAccess::computeBaseAndAccessKey
struct s0 {
  int m0;
} __attribute__((preserve_static_offset));
int f0(struct s0 *p) { return __builtin_preserve_field_info(p->m0, 0); }
