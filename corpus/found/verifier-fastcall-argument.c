// RUN: clang --target=bpfel -mcpu=v3 -O2 -mllvm -verify-machineinstrs -c %s
// NOTE: The spill around a bpf_fastcall kills a register that the call still
// NOTE: takes as its argument.
// WHERE: BPFMIPreEmitPeephole::insertMissingCallerSavedSpills
__attribute__((bpf_fastcall)) void f(int a);
int f0(long a) {
  f(a);
  return a;
}
