// RUN: clang --target=bpfel -mcpu=v4 -O2 -c %s
// NOTE: With v4, any private constant array is deleted as if it were a table
// NOTE: of labels. Only those should be.
// WHERE: BPFAsmPrinter::doFinalization
// LINK: https://github.com/llvm/llvm-project/pull/204594
int f0(int a) {
  int v0[2][3] = {{1}};
  return v0[0][a];
}
