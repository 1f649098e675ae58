// RUN: clang --target=bpfel -mcpu=v3 -O2 -fbracket-depth=1000000 -c %s
// CALL: f0(-1) == 3
// NOTE: Deep nesting overflows the stack, with no diagnostic.
// WHERE: clang::Parser and clang::CodeGen, which recurse without a limit
#define A0 g0[(
#define A1 A0 A0 A0 A0 A0 A0 A0 A0 A0 A0
#define A2 A1 A1 A1 A1 A1 A1 A1 A1 A1 A1
#define B0 ) & 3] ^ 1
#define B1 B0 B0 B0 B0 B0 B0 B0 B0 B0 B0
#define B2 B1 B1 B1 B1 B1 B1 B1 B1 B1 B1
int g0[4] = {2, 0, 3, 1};
int f0(int a) {
  return A2 A2 A2 A2 A2 A2 A2 A1 A1 a B2 B2 B2 B2 B2 B2 B2 B1 B1;
}
