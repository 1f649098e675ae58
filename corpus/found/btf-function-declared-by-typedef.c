// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: Clang gives a function declared by a typedef that typedef as its type.
// NOTE: This is invalid debug info, which BTF reads as a prototype.
// WHERE: clang::CodeGen::CGDebugInfo::getOrCreateFunctionType
typedef void t0(void);
t0 v0;
void f0(void) { __asm__("" : : "r"(&v0)); }
