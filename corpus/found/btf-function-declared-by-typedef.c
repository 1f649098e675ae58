// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: The typedef of a function declared through one is read as if it were
// NOTE: its prototype.
// WHERE: BTFDebug::processFuncPrototypes
typedef void t0(void);
t0 v0;
void f0(void) { __asm__("" : : "r"(&v0)); }
