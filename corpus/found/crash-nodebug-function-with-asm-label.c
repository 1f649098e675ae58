// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: A function that is declared with an asm label and defined with nodebug
// NOTE: keeps the debug info of its declaration, which has no unit. It should
// NOTE: have none.
// WHERE: clang::CodeGen::CGDebugInfo::EmitFuncDeclForCallSite
unsigned long f0(void) asm("f0_symbol");
__attribute__((nodebug)) unsigned long f0(void) { return 1; }
void entry(void) { f0(); }
