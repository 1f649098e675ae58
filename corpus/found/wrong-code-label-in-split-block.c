// RUN: clang --target=bpfel -mcpu=v4 -O2 -c %s
// CALL: f0(0) == 1
// NOTE: The address of a label is that of the last machine block made from its
// NOTE: IR block, so the jump skips code. It should be the first.
// WHERE: BPFTargetLowering::EmitInstrWithCustomInserterLDimm64
int f0(int a) {
  void *v0[2] = {&&l0, &&l1};
  goto *v0[0];
l0:
  goto *v0[1];
l1:
  return !a;
}
