// RUN: clang --target=bpfel -mcpu=v4 -O0 -c %s
// CALL: f0() == 0xfffffffe
// NOTE: When a sign-extending load from a constant is replaced by its value,
// NOTE: the value is extended with zeros.
// WHERE: BPFDAGToDAGISel::PreprocessLoad, which ignores the load's extension
const union u0 {
  short m0[4];
} g0 = {{0, 0, -2}};
int f0(void) { return g0.m0[2]; }
