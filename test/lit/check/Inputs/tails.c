// RUN: clang --target=bpfel -mcpu=v3 -O1 -Xclang -disable-llvm-passes -c %s
volatile int a, b, c;
void f(void) {
  if (a) { b = 1; c = 2; c = 3; c = 4; } else { b = 5; c = 2; c = 3; c = 4; }
}
