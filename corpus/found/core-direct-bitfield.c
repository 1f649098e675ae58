// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: A narrow access to a bitfield gets the offset of the aligned word, and
// NOTE: so reads another member. It should get that of its storage unit.
// WHERE: BPFAbstractMemberAccess::GetFieldInfo
// LINK: https://github.com/llvm/llvm-project/issues/77720
int f0(struct {
  int m0;
  int m1 : 1;
  int *m2;
} * p) {
  return __builtin_preserve_access_index(p->m1);
}
