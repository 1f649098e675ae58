// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: A map's definition stays a FWD, because another map pointed to it
// NOTE: first. The defect is that of found/btf-map-seen-before.c.
typedef struct s0 {
} t0;
__attribute__((section(".maps"))) t0 a;
__attribute__((section(".maps"))) struct {
  const struct {
    t0 *value;
  } m0;
} b;
void f0(void) { &b; }
