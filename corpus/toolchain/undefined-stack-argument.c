// RUN: clang --target=bpfel -mcpu=v3 -O2 -mllvm -verify-machineinstrs -c %s
// An argument on the stack that the callee ignores is stored from a register that is not marked as undefined.
__attribute__((noinline)) void spin(int a, int b, int c, int d, int e, int f) {
  for (;;)
    ;
}
void start(void) { spin(0, 0, 0, 0, 0, 0); }
