// RUN: clang --target=bpfel -mcpu=v4 -O2 -c %s
// NOTE: The address of a label is taken but never jumped to, so its block's
// NOTE: symbol is not emitted, though its table uses it. It should compile.
// WHERE: BPFAsmPrinter::emitJumpTableInfo
void *g0;
void f0(void) {
l0:
  g0 = &&l0;
}
