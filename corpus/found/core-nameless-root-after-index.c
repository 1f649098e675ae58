// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: After an index, the root of a relocation is the nameless record, which
// NOTE: no loader can look up. It should be the typedef.
// WHERE: BPFAbstractMemberAccess::computeBaseAndAccessKey
typedef union {
  int m0;
} t0;
int f0(t0 *p) { return __builtin_preserve_access_index(p[0].m0); }
