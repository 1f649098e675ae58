// RUN: clang --target=bpfel -mcpu=v3 -O2 -c %s
// CALL: f0(-1) == 0xffffffff
// NOTE: A relaxed read-modify-write whose result is used becomes a lock
// NOTE: instruction, which returns its operand. It should fetch the old value.
// WHERE: BPFDAGToDAGISel::Select, by the monotonic patterns of BPFInstrInfo.td
int f0(int a) { return __atomic_fetch_or(&a, 0, 0); }
