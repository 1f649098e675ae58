// RUN: clang --target=bpfel -mcpu=v3 -O2 -mllvm -verify-machineinstrs -Xclang -disable-llvm-passes -c %s
// NOTE: The copy of a frame address keeps its dead flag when an addition is
// NOTE: put after it.
// WHERE: BPFRegisterInfo::eliminateFrameIndex
void f0(unsigned a) {
  unsigned *v0 = 0;
  v0 = (a ? a : 0) ? &a : 0;
  return;
}
