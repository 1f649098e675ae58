// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: A relocatable bitfield's offset in bits is cut to 32 bits, so other
// NOTE: bytes are read. It should be computed in 64.
// WHERE: BPFAbstractMemberAccess::GetStorageBitRange
// INPUT: f0 seed=2
struct s0 {
  int m0[166477368];
  int m2 : 1;
} __attribute__((preserve_access_index));
int f0(struct s0 *p) { return p->m2; }
