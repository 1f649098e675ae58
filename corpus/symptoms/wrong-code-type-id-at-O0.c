// RUN: clang --target=bpfel -mcpu=v3 -O0 -g -c %s
// NOTE: The type id is taken for an address, and loaded from. The defect is
// NOTE: that of found/wrong-code-core-at-O0.c.
// INPUT: f0 seed=0
int f0(void) { return __builtin_btf_type_id(0, 1); }
