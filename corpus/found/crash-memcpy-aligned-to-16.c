// RUN: clang --target=bpfel -mcpu=v3 -O2 -mllvm -bpf-expand-memcpy-in-order -Xclang -disable-llvm-passes -c %s
// NOTE: With -bpf-expand-memcpy-in-order, an alignment above 8 reaches
// NOTE: llvm_unreachable.
// WHERE: BPFInstrInfo::expandMEMCPY
struct s0 {
  int m0;
} __attribute__((aligned(32))) g0;
void f0(void) {
  g0 = g0;
  return;
}
