// RUN: clang --target=bpfel -mcpu=v3 -O0 -mllvm -bpf-stack-size=65536 -c %s
// NOTE: An offset just below -32768 wraps to a positive one. The defect is
// NOTE: that of found/wrong-code-frame-offset-wraps.c.
// CALL: f0(0) == 0
int f0(int a) {
  volatile int v0[8192];
  v0[0];
  return 0;
}
