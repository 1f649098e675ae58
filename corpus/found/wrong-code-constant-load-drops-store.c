// RUN: clang --target=bpfel -mcpu=v3 -O0 -c %s
// CALL: f0(0) == 1
// NOTE: When a load from a constant is replaced by its value, its chain is cut
// NOTE: and an earlier store is lost. The store should stay.
// WHERE: BPFDAGToDAGISel::PreprocessLoad
volatile int g0[2][1];
const int g1[2][1] = {{1}};
int f0(int a) { return (g1[0][0] + g0[0][0]) ^ a; }
