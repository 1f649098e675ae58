// RUN: clang --target=bpfel -mcpu=v3 -O2 -mllvm -verify-machineinstrs -c %s
// NOTE: A block is deleted while another may_goto or a jump table still refers
// NOTE: to it.
// WHERE: BPFMIPreEmitPeephole::removeMayGotoZero
void f0(void) {
  asm goto("may_goto %l0" : : : : l0);
l0:
  asm goto("may_goto %l0" : : : : l1);
l1:;
}
