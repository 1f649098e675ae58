// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: Dimensions behind a typedef are not multiplied in, so the access
// NOTE: string names the wrong element.
// WHERE: calcArraySize, in BPFAbstractMemberAccess.cpp
typedef struct s0 {
  int m0;
} t1[4][2];
void f1(t1 (*p)[5]) { __builtin_preserve_access_index((*p)[3][0][0].m0 = 0); }
