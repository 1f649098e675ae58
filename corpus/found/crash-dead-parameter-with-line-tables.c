// RUN: clang --target=bpfel -mcpu=v3 -O2 -gline-tables-only -c %s
// NOTE: With only line tables, a function has no types. If its parameter was
// NOTE: removed, the missing type of its result is visited all the same.
// WHERE: BTFDebug::beginFunctionImpl
int g0;
static __attribute__((noinline)) int f0(int a) { return g0; }
int f1(void) { return f0(0); }
