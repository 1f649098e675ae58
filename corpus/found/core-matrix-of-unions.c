// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: A member access is joined to an array with one dimension still to be
// NOTE: indexed, so the member's index is read as that of an element.
// WHERE: BPFAbstractMemberAccess::IsValidAIChain
union u0 {
  union {
    int m1;
    _Bool m2;
  } m0[1][1];
} __attribute__((preserve_access_index));
int f0_helper(union u0 *p) { return p[0].m0[0][0].m2; }
