// RUN: clang --target=bpfel -mcpu=v4 -O2 -w -fbracket-depth=1000000 -mllvm -bpf-stack-size=65536 -c %s
// CALL: f0() == 0
// NOTE: The range of a long product is worked out again at each level. The defect
// NOTE: is that of found/crash-deep-nesting.c.
#define A0 * g0
#define A1 A0 A0 A0 A0 A0 A0 A0 A0 A0 A0
#define A2 A1 A1 A1 A1 A1 A1 A1 A1 A1 A1
#define A3 A2 A2 A2 A2 A2 A2 A2 A2 A2 A2
#define A4 A3 A3 A3 A3 A3 A3 A3 A3 A3 A3
unsigned long g0 = 0x8000;
long f0(void) {
  return 0xfffffffffffffffd A4 A4 A4 A4 A4 A3 A3 A3 A3 A3 A3 A3 A3 A2 A2 A2 A2 A2 A2 A0 A0 A0 A0 A0 A0 A0 A0;
}
