// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: A relocatable access to a member of empty type crashes clang.
// WHERE: clang::CodeGen::CodeGenFunction::EmitLValueForField
struct s0 {
  int m0;
};
struct s1 {
  struct {
  } m1;
};
void f0(struct s0 *p) {
  __builtin_preserve_field_info(((struct s1 *)&p[3].m0)->m1, 2);
}
