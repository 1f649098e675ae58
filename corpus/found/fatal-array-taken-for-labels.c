// RUN: clang --target=bpfel -mcpu=v4 -O2 -c %s
// NOTE: With v4, a private constant array of arrays, records or pointers is
// NOTE: deleted as if it were a table of labels. Only those should be.
// WHERE: BPFAsmPrinter::doFinalization
// LINK: https://github.com/llvm/llvm-project/pull/204594
int f0(int a) {
  int v0[2][3] = {{1}};
  return v0[0][a];
}
