// RUN: clang --target=bpfel -mcpu=v3 -O0 -mllvm -bpf-stack-size=65536 -c %s
// NOTE: -S prints the whole offset in the load. The defect is that of
// NOTE: found/core-offset-over-31-bits.ll.
// ORACLES: assembly
int f0(int a) {
  int v0[8190];
  return a > 0;
}
