// RUN: clang --target=bpfel -mcpu=v3 -O2 -gline-tables-only -c %s
// NOTE: With -gline-tables-only, a call of an extern function with parameters
// NOTE: crashes clang.
// WHERE: clang::CodeGen::CGDebugInfo::EmitFunctionDecl
void f(int a, int b);
void f0(void) { f(0, 0); }
