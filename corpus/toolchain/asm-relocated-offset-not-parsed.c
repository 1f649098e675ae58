// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// ORACLES: assembly
// A relocated offset of over 16 bits is printed whole, and the assembler refuses it. The defect is that of found/core-offset-over-16-bits.c.
struct rows { int cells[8193]; } __attribute__((preserve_access_index));
int second(struct rows *p) { return p[1].cells[0]; }
