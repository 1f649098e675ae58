// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: Relocations are cached by the name of their type, so two types of one
// NOTE: name share one. Each should have its own root.
// WHERE: BPFAbstractMemberAccess::transformGEPChain
// LINK: https://github.com/llvm/llvm-project/blob/main/llvm/test/CodeGen/BPF/CORE/reloc-carrier-identity.ll
struct s0 {
  int m0;
};
void f0(struct s0 *p) { __builtin_preserve_access_index(p->m0); }
int f1(void) {
  struct s0 {
    int a;
  };
  struct s0 *p = 0;
  return __builtin_preserve_access_index(p->a);
}
