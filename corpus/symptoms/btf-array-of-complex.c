// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: The id of an array's element is left uninitialised. The defect is that
// NOTE: of found/btf-complex-is-void.c.
__attribute__((common)) _Complex float v0[1];
