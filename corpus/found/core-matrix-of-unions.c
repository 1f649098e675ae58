// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: The index of a union member is taken for an index into the array
// NOTE: before it, so the access string names another element.
// WHERE: BPFAbstractMemberAccess::traceAICall
union u0 {
  union {
    int m1;
    _Bool m2;
  } m0[1][1];
} __attribute__((preserve_access_index));
int f0_helper(union u0 *p) { return p[0].m0[0][0].m2; }
