// RUN: clang --target=bpfel -mcpu=v3 -O0 -g -c %s
// NOTE: A function that is called before it is defined with nodebug keeps the
// NOTE: debug info of its declaration. The defect is that of
// NOTE: found/crash-nodebug-function-with-asm-label.c.
void f0(void);
void f1(void) { f0(); }
__attribute__((nodebug)) void f0(void) {}
