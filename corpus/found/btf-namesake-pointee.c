// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: Queries about two types of one name share a relocation, so the second
// NOTE: gets the first type. Each should have its own root.
// WHERE: BPFAbstractMemberAccess::transformGEPChain
typedef int t0;
int f0(void) { return __builtin_preserve_type_info(*(t0 *)0, 0); }
int f1(void) {
  typedef int *t0;
  return __builtin_preserve_type_info(*(t0 *)0, 0);
}
