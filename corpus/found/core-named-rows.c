// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: The chain is cut at rows that a typedef names, and the index before the
// NOTE: cut becomes a fixed offset. It should be relocated too.
// WHERE: BPFAbstractMemberAccess::IsValidAIChain and computeBaseAndAccessKey
typedef struct s0 {
  int m0;
} t1[4][2];
void f1(t1 (*p)[5]) { __builtin_preserve_access_index((*p)[3][0][0].m0 = 0); }
