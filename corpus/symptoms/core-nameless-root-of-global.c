// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: Typedefs are not looked for in globals, so this root is nameless. It is
// NOTE: like found/core-nameless-root-after-index.c, but needs its own fix.
typedef struct {
  int m0 : 1;
} __attribute__((preserve_access_index)) t0;
t0 f0_data;
int f0(void) { return f0_data.m0; }
