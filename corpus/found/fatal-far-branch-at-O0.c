// RUN: clang --target=bpfel -mcpu=v4 -O0 -c %s
// CALL: f0(0) == 0
// NOTE: With v4, a far branch becomes a gotol only when optimizing. At -O0 it
// NOTE: is a fatal error.
// WHERE: BPFPassConfig::addPreEmitPass
#define A0 ++g0;
#define A1 A0 A0 A0 A0 A0 A0 A0 A0 A0 A0
#define A2 A1 A1 A1 A1 A1 A1 A1 A1 A1 A1
#define A3 A2 A2 A2 A2 A2 A2 A2 A2 A2 A2
#define A4 A3 A3 A3 A3 A3 A3 A3 A3 A3 A3
volatile unsigned long g0 = 5;
int f0(int a) {
  if (a < 0) {
    A4 A3 A1 A1 A0 A0
  }
  return 0;
}
