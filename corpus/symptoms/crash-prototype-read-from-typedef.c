// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: A typedef is read as if it were a prototype, past its end. The defect
// NOTE: is that of found/btf-function-declared-by-typedef.c.
typedef void t0(void);
t0 v0;
__attribute__((alias("f1"))) void f(int a0);
void f0(void) { asm("" : : "r"(v0)); }
void f1(int a0) {}
