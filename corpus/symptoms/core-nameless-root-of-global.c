// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: The root of a relocation into a global lacks its typedef. The defect is
// NOTE: that of found/core-nameless-root-after-index.c.
typedef struct {
  int m0 : 1;
} __attribute__((preserve_access_index)) t0;
t0 f0_data;
int f0(void) { return f0_data.m0; }
