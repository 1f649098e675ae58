// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: The type id of void is a fatal error. The defect is that of
// NOTE: found/crash-type-id-of-const-void.c.
void f0(void) { __builtin_btf_type_id(*(void *)0, 0); }
