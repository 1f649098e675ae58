// RUN: clang --target=bpfel -mcpu=v3 -O2 -c %s
// ORACLES: assembly
// With -S the widening move is printed as "r0 = w1", which the assembler refuses.
unsigned long widen(unsigned x) { return x; }
