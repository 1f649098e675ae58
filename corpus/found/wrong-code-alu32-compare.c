// RUN: clang --target=bpfel -mcpu=v2 -O2 -Xclang -target-feature -Xclang +alu32 -c %s
// CALL: f0(-1) == 0
// NOTE: With alu32 before v3, a zero-extended 32-bit value is compared with a
// NOTE: sign-extended immediate in a 64-bit jump. The immediate should be
// NOTE: extended as the register is.
// WHERE: BPFTargetLowering::EmitInstrWithCustomInserter
int f0(int a) { return a < 0x80000001; }
