// RUN: clang --target=bpfel -mcpu=v4 -O1 -c %s
// NOTE: A block whose address is stored is removed once no jump leads to it,
// NOTE: and its jump table with it. The table's symbol is still used, and
// NOTE: should be defined.
// WHERE: BPFTargetLowering::EmitInstrWithCustomInserterLDimm64
void f0(void) {
  void *volatile v0 = &&l0;
  int laps = 0;
  goto *v0;
l0:
  if (++laps > 9)
    return;
  goto *v0;
}
