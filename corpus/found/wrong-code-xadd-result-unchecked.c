// RUN: clang --target=bpfel -mcpu=v2 -O0 -c %s
// CALL: f0() == 5
// NOTE: Before v3 the result of an atomic add is refused at -O2, and is
// NOTE: silently the addend at -O0. It should be refused or fetched.
// WHERE: BPFMIPreEmitChecking::processAtomicInsts
int g0 = 5;
int f0(void) { return __sync_fetch_and_add(&g0, 0); }
