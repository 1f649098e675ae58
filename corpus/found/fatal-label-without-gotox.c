// RUN: clang --target=bpfel -mcpu=v4 -O2 -c %s
// NOTE: The address of a label is taken but never jumped to, and its table
// NOTE: refers to a block that was deleted. It should compile.
// WHERE: BPFAsmPrinter::emitJumpTableInfo
void *g0;
void f0(void) {
l0:
  g0 = &&l0;
}
