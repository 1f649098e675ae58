// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: -S prints the whole offset in the load. The defect is that of
// NOTE: found/core-offset-over-16-bits.c.
// ORACLES: assembly
int f0(struct {
  int m0[38470][16385];
  int m2;
} __attribute__((preserve_access_index)) *
       p) {
  return p->m2;
}
