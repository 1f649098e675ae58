// RUN: clang --target=bpfel -mcpu=v3 -O2 -mllvm -disable-bpf-peephole -c %s
// NOTE: The option also turns off the pass that expands the accesses to
// NOTE: arguments on the stack, so their pseudo instructions reach the encoder.
// WHERE: BPFPassConfig::addPreEmitPass
long f0(long a, long b, long c, long d, long e, long f) { return f; }
