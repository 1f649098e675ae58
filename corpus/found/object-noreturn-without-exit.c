// RUN: clang --target=bpfel -mcpu=v3 -O2 -c %s
// NOTE: A function ends in a call that does not return, with no exit after it.
// NOTE: The kernel refuses such a function.
// WHERE: BPFMIPreEmitPeephole::addExitAfterUnreachable
__attribute__((noreturn)) void f(void);
void f0(void) { f(); }
