// RUN: clang --target=bpfel -mcpu=v4 -O2 -mllvm -gotol-abs-low-bound=4 -c %s
// CALL: f0(0) == 0
// NOTE: The blocks that are made for a gotol list no live registers, so a
// NOTE: register that is live across a bpf_fastcall before them is not saved.
// NOTE: It should be spilled and filled.
// WHERE: BPFMIPreEmitPeephole::adjustBranch
__attribute__((bpf_fastcall)) int f(void);
int f0(int a) {
  if (f() < 0) {
#pragma nounroll
    for (; a & 7;)
      a = 0;
  }
  return a;
}
