// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: A query about p[N] itself gets the element's offset, whatever was
// NOTE: asked. Its size should be that of the record.
// WHERE: BPFAbstractMemberAccess::computeBaseAndAccessKey
struct s0 {};
int f1(struct s0 *p) { return __builtin_preserve_field_info(p[0], 4); }
