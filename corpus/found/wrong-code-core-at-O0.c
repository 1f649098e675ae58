// RUN: clang --target=bpfel -mcpu=v3 -O0 -g -c %s
// CALL: f0() == 0
// NOTE: At -O0 or under optnone, the pass that folds a relocated offset does
// NOTE: not run, so the offset is used as an address. The field should be
// NOTE: read.
// WHERE: BPFPassConfig::addMachineSSAOptimization
struct s0 {
  int m0;
} __attribute__((preserve_access_index)) g0;
int f0(void) { return (&g0)->m0; }
