// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: An access that ends at a row gets whichever type a variable last held.
// NOTE: The defect is that of found/crash-relocation-global-deleted.c.
typedef struct s0 {
  int m0;
} t2[1][5];
int f0(t2 (*p)[3]) { return __builtin_preserve_field_info((*p)[2][0][0], 0); }
