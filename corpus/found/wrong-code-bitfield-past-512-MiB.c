// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: A relocatable bitfield's offset in bits is cut to 32 bits, so other
// NOTE: bytes are read. It should be computed in 64.
// WHERE: BPFAbstractMemberAccess::GetStorageBitRange
// INPUT: f0 seed=0
struct s0 {
  int m0;
  int m1 : 1;
  int *m2;
};
int f0(struct s0 *p) { return __builtin_preserve_access_index(p[0].m1); }
