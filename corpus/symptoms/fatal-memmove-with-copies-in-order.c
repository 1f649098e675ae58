// RUN: clang --target=bpfel -mcpu=v3 -O0 -mllvm -bpf-expand-memcpy-in-order -c %s
// NOTE: A move needs a call too. The defect is that of
// NOTE: found/fatal-memset-with-copies-in-order.c.
void f0(void) { __builtin_memmove(0, 0, 4); }
