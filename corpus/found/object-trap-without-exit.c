// RUN: clang --target=bpfel -mcpu=v3 -O0 -c %s
// NOTE: At -O0 or under optnone, the exit after a trap is not added, so the
// NOTE: function runs off its end.
// WHERE: BPFPassConfig::addPreEmitPass
void f0(void) { __builtin_unreachable(); }
