// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: An extern function that only inline assembly names has no FUNC, so
// NOTE: libbpf refuses the object.
// WHERE: BTFDebug::beginInstruction
int v0();
void f0(void) { __asm__("r0 = %0 ll" : : "i"(&v0) : "r0"); }
