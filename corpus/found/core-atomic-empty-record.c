// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: Clang gives an _Atomic record of size 0 one byte, and its type in the
// NOTE: IR more, on every target. A plain access and a relocated one to the
// NOTE: next member then differ.
// WHERE: clang::CodeGen::CodeGenTypes::ConvertType
struct s0 {
  int m0[0];
};
struct s2 {
  _Atomic(struct s0) m2;
  char m3;
};
struct s1 {
  struct s2 m1;
};
int f1(struct s1 *p) { return __builtin_preserve_access_index(p->m1.m3); }
