// RUN: clang --target=bpfel -mcpu=v3 -O0 -mllvm -bpf-expand-memcpy-in-order -c %s
// A copy of 32 bytes that is aligned to 32 becomes a call of an undefined memcpy.
struct wide { int m; } __attribute__((aligned(32)));
void f(void) { struct wide w = {2}; }
