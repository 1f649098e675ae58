// RUN: clang --target=bpfel -mcpu=v2 -O0 -c %s
// CALL: f0() == 5
// NOTE: Before v3, using an atomic add's result is an error, but optnone (and
// NOTE: so -O0) skips the check, and the result is silently the addend.
// WHERE: BPFMIPreEmitChecking::runOnMachineFunction
int g0 = 5;
int f0(void) { return __sync_fetch_and_add(&g0, 0); }
