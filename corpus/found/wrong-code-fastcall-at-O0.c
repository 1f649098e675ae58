// RUN: clang --target=bpfel -mcpu=v3 -O0 -c %s
// CALL: f0(0) == 0
// NOTE: At -O0 or under optnone, a value is kept in a register across a
// NOTE: bpf_fastcall with no spill around the call, so a kernel that does not
// NOTE: inline it clobbers the value.
// WHERE: BPFPassConfig::addPreEmitPass
__attribute__((bpf_fastcall)) void (*b)(void) = (void *)1;
int f0(int a) {
  a = 0;
  b();
  return 0;
}
