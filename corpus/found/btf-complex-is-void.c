// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: A _Complex member has type void, and the kernel refuses the whole BTF.
// NOTE: Any type of its size would do.
// WHERE: BTFDebug::visitBasicType
struct s0 {
  _Complex float m0;
};
void f0(struct s0 a0) {}
