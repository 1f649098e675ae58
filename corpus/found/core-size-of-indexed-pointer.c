// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: A query about the size or shifts of p[N] itself is answered with the
// NOTE: element's offset. The answer should come from the record's size.
// WHERE: BPFAbstractMemberAccess::computeBaseAndAccessKey
struct s0 {};
int f1(struct s0 *p) { return __builtin_preserve_field_info(p[0], 4); }
