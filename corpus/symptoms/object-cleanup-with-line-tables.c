// RUN: clang --target=bpfel -mcpu=v3 -O2 -gline-tables-only -c %s
// NOTE: Whether the compile crashes depends on freed memory. The defect is
// NOTE: that of found/crash-extern-call-with-line-tables.c.
// ORACLES: repeat
void f0_release(unsigned long *p);
void f0(void) { unsigned long a __attribute__((cleanup(f0_release))); }
