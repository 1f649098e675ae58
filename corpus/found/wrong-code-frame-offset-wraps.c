// RUN: clang --target=bpfel -mcpu=v3 -O0 -mllvm -bpf-stack-size=65536 -c %s
// CALL: f0() == 0
// NOTE: With a larger -bpf-stack-size, a frame offset below -32768 wraps to a
// NOTE: positive one. It should be added in a register, or refused.
// WHERE: BPFRegisterInfo::eliminateFrameIndex
int f0(void) {
  volatile int v0[8389];
  v0[0];
  return 0;
}
