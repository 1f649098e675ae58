// RUN: clang --target=bpfel -mcpu=v3 -O2 -w -c %s
// NOTE: A misaligned atomic `and` with 0 is turned into an exchange, which
// NOTE: needs a library that BPF lacks.
struct __attribute__((packed)) s0 { char m0; long m1; };
long f0(struct s0 *p) { return __atomic_fetch_and(&p->m1, 0, 5); }
