// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: An index of a member that points to void has no element type to take a
// NOTE: size from.
// WHERE: BPFAbstractMemberAccess::computeBaseAndAccessKey
union u0 {
  void *m0;
} __attribute__((preserve_access_index));
void *f0(union u0 *a) { return &a[0].m0[0]; }
