// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: A relocated offset is computed in 32 bits and wraps without a word. It
// NOTE: should be a diagnostic.
// WHERE: BPFAbstractMemberAccess::computeBaseAndAccessKey
struct s0 {
  long m0;
};
long *f0(struct s0 *p) {
  return __builtin_preserve_access_index(&p[924617404].m0);
}
