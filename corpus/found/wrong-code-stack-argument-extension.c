// RUN: clang --target=bpfel -mcpu=v3 -O2 -c %s
// NOTE: The caller extends a narrow signed argument on the stack to 32 bits,
// NOTE: and the callee takes it as extended to 64. Both should agree.
// WHERE: BPFTargetLowering::LowerCall
// INPUT: f1 seed=0
__attribute__((noinline)) long f0(int a, __int128 b, int c, int d, short e) {
  return 0 * 3UL ^ e;
}
int f1(int a) {
  if (f0(0, 0, 0, 0, -1) < 0)
    a = 0;
  return a;
}
