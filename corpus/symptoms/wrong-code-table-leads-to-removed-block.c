// RUN: clang --target=bpfel -mcpu=v4 -O2 -c %s
// NOTE: The block of a may_goto is removed although a table holds its address.
// NOTE: The defect is that of found/verifier-may-goto-removed.c.
// CALL: f0(2) == 0
__attribute__((section("prog"))) int f0(int a) {
  static void *v0[3] = {&&l0, &&l0, &&l2};
l0:
  if (-1)
    goto *v0[a];
l2:
#ifdef __bpf__
  asm goto("may_goto %l0" : : : : l4);
#endif
  ;
l4:
  return 0;
}
